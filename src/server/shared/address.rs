//! The address under which visitors reach the server, and its QR code.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use axum::http::Uri;
use qrcode::QrCode;
use qrcode::render::{svg, unicode::Dense1x2};

/// Where a proxy or a tunnel shows the server.
#[derive(Clone, Debug)]
pub struct PublicUrl {
    /// As a browser writes it in `Origin`.
    pub(crate) origin: String,
    /// With no slash at the end.
    pub(crate) whole: String,
}

/// A `--public-url` that no browser could be sent to.
#[derive(Debug, thiserror::Error)]
#[error("not an address like https://chess.example.org")]
pub struct BadUrl;

impl FromStr for PublicUrl {
    type Err = BadUrl;

    fn from_str(text: &str) -> Result<Self, BadUrl> {
        let uri: Uri = text.parse().map_err(|_| BadUrl)?;
        let (scheme, usual_port) = match uri.scheme_str() {
            _ if text.len() > 200 || text.contains(['?', '#', '@']) => return Err(BadUrl),
            Some("http") => ("http", 80),
            Some("https") => ("https", 443),
            _ => return Err(BadUrl),
        };
        let host = uri.host().ok_or(BadUrl)?.to_ascii_lowercase();
        let port = uri.port_u16().filter(|&port| port != usual_port).map(|port| format!(":{port}"));
        let origin = format!("{scheme}://{host}{}", port.unwrap_or_default());
        Ok(Self { whole: format!("{origin}{}", uri.path().trim_end_matches('/')), origin })
    }
}

/// For a listener on every interface, the address that a phone most likely reaches.
pub fn reachable(mut bound: SocketAddr) -> io::Result<String> {
    if bound.ip().is_unspecified() {
        let own = if_addrs::get_if_addrs()?.into_iter().filter(if_addrs::Interface::is_oper_up);
        let fitting = own.map(|it| it.ip()).filter(|it| it.is_ipv4() || bound.is_ipv6());
        bound.set_ip(fitting.min_by_key(remoteness).unwrap_or(bound.ip()));
    }
    Ok(format!("http://{bound}"))
}

/// Home networks use 192.168 or 10, and containers 172.
fn remoteness(address: &IpAddr) -> u8 {
    match address {
        _ if address.is_loopback() => 6,
        IpAddr::V4(it) if it.is_link_local() => 5,
        IpAddr::V6(it) if it.is_unicast_link_local() => 5,
        IpAddr::V6(_) => 4,
        IpAddr::V4(it) => match it.octets() {
            [192, 168, ..] => 0,
            [10, ..] => 1,
            _ => 2 + u8::from(it.is_private()),
        },
    }
}

fn code(link: &str) -> QrCode {
    QrCode::new(link).expect("an address is far shorter than the largest code")
}

/// Black on white, whatever the terminal's own colours.
pub fn qr_for_terminal(link: &str) -> String {
    let picture = code(link).render::<Dense1x2>().build();
    picture.lines().flat_map(|line| ["\x1b[30;107m", line, "\x1b[0m\n"]).collect()
}

pub fn qr_as_svg(link: &str) -> String {
    code(link).render::<svg::Color>().build()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_address_is_spelt_as_browsers_spell_it() {
        let read =
            |text: &str| text.parse().ok().map(|PublicUrl { origin, whole }| origin + " " + &whole);
        assert_eq!(read("https://A.example:443/").unwrap(), "https://a.example https://a.example");
        assert_eq!(
            read("http://[::1]:81/chess/").unwrap(),
            "http://[::1]:81 http://[::1]:81/chess"
        );
        assert_eq!(
            ["a.example", "ftp://a.example", "https://a.example/#x"].map(read),
            [None, None, None]
        );
    }

    #[test]
    fn a_home_network_comes_before_a_container_and_loopback() {
        let mut all = ["127.0.0.1", "fe80::1", "172.17.0.1", "10.0.0.2", "192.168.1.5"];
        all.sort_by_key(|it| remoteness(&it.parse().unwrap()));
        assert_eq!(all, ["192.168.1.5", "10.0.0.2", "172.17.0.1", "fe80::1", "127.0.0.1"]);
    }
}
