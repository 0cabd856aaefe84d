//! Where games are kept: one redb file, with a record of JSON for each game.

use std::fs::DirBuilder;
use std::io;
use std::path::{Path, PathBuf};

use redb::{ReadableTable, TableDefinition};

use crate::GameId;

/// Of the tables below, and of the records in them.
const VERSION: u64 = 1;
const FACTS: TableDefinition<&str, u64> = TableDefinition::new("facts");
const GAMES: TableDefinition<u64, &[u8]> = TableDefinition::new("games");

/// The arbiter has every game in memory, so only the writes need any.
const CACHE_BYTES: usize = 16 << 20;

/// Why games cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each has its message")]
pub enum StoreError {
    #[error("another `tabiya serve` has these games open")]
    InUse,
    #[error("the games are in format {0}, from a newer Tabiya")]
    Version(u64),
    #[error(transparent)]
    Folder(#[from] io::Error),
    #[error(transparent)]
    Database(redb::Error),
}

impl From<redb::Error> for StoreError {
    fn from(error: redb::Error) -> Self {
        match error {
            redb::Error::DatabaseAlreadyOpen => Self::InUse,
            error => Self::Database(error),
        }
    }
}

/// The time of service, and each game's record.
type Contents = (u64, Vec<(GameId, Vec<u8>)>);

/// What outlasts the process.
pub trait Store: Send {
    /// All that has been written.
    fn load(&mut self) -> Result<Contents, StoreError>;

    /// Makes all the changes or none, and returns once they are safe. `None` removes a game.
    fn write(&mut self, served: u64, games: &[(GameId, Option<Vec<u8>>)])
    -> Result<(), StoreError>;
}

/// The store on disk.
pub struct Database {
    file: PathBuf,
    /// After a failure redb takes no more writes, until it is opened again.
    open: Option<redb::Database>,
}

impl Database {
    /// Makes the folder if need be, for this user alone, since the records hold the seats' tokens.
    pub fn in_folder(folder: &Path) -> Result<Self, StoreError> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        let file = folder.join("games.redb");
        let mut options = std::fs::File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.create(true).append(true).open(&file)?;
        Ok(Self { file, open: None })
    }

    fn transact<T>(
        &mut self,
        work: impl FnOnce(&redb::WriteTransaction) -> Result<T, redb::Error>,
    ) -> Result<T, redb::Error> {
        let database = match self.open.take() {
            Some(database) => database,
            None => redb::Builder::new().set_cache_size(CACHE_BYTES).create(&self.file)?,
        };
        let transaction = database.begin_write()?;
        let result = work(&transaction)?;
        transaction.commit()?;
        self.open = Some(database);
        Ok(result)
    }
}

impl Store for Database {
    fn load(&mut self) -> Result<Contents, StoreError> {
        self.transact(|transaction| {
            let mut facts = transaction.open_table(FACTS)?;
            let version = facts.get("version")?.map_or(VERSION, |it| it.value());
            if version != VERSION {
                return Ok(Err(StoreError::Version(version)));
            }
            facts.insert("version", VERSION)?;
            let served = facts.get("served")?.map_or(0, |it| it.value());
            let mut records = Vec::new();
            for entry in transaction.open_table(GAMES)?.iter()? {
                let (id, record) = entry?;
                records.push((GameId(id.value()), record.value().to_vec()));
            }
            Ok(Ok((served, records)))
        })?
    }

    fn write(
        &mut self,
        served: u64,
        games: &[(GameId, Option<Vec<u8>>)],
    ) -> Result<(), StoreError> {
        Ok(self.transact(|transaction| {
            transaction.open_table(FACTS)?.insert("served", served)?;
            let mut table = transaction.open_table(GAMES)?;
            for (id, record) in games {
                match record {
                    Some(record) => table.insert(id.0, record.as_slice())?,
                    None => table.remove(id.0)?,
                };
            }
            Ok(())
        })?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_for_one_server_and_for_its_own_version() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Database::in_folder(folder.path()).unwrap();
        let mut first = open();
        let [kept, gone] = [GameId(1), GameId(2)];
        first.write(5, &[(kept, Some(vec![7])), (gone, Some(vec![8]))]).unwrap();
        first.write(9, &[(gone, None)]).unwrap();
        assert!(matches!(open().load(), Err(StoreError::InUse)));
        drop(first);

        let mut second = open();
        assert_eq!(second.load().unwrap(), (9, vec![(kept, vec![7])]));
        second.transact(|it| Ok(it.open_table(FACTS)?.insert("version", 2).map(drop)?)).unwrap();
        assert!(matches!(second.load(), Err(StoreError::Version(2))));
    }
}
