# OpenBench's build: make EXE=path [EVALFILE=path]
# It passes nothing else, so the tunables are options unless TUNING= turns them off.
TUNING ?= yes
COMMA := ,
EXE ?= tabiya
ROOT := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))../..)
TARGET := $(ROOT)/target/openbench
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)

export RUSTFLAGS := -C target-cpu=native
ifdef EVALFILE
export TABIYA_PLAY_NETWORK := $(abspath $(EVALFILE))
endif

.PHONY: engine
engine:
	cargo build --release --locked --manifest-path "$(ROOT)/Cargo.toml" --target-dir "$(TARGET)" \
		--package tabiya --bin tabiya --no-default-features --features cli,other-network$(if $(TUNING),$(COMMA)tuning)
	cp "$(TARGET)/release/tabiya$(SUFFIX)" "$(EXE)$(SUFFIX)"
