# `make` builds each example against the static library and against the shared one.
# `make check` runs them all under valgrind.
ROOT := $(abspath ../../..)
RELEASE := $(or $(CARGO_TARGET_DIR),$(ROOT)/target)/release
# Name another folder to use the libraries that are already there.
LIBRARIES ?= $(RELEASE)
OUT ?= build
CFLAGS += -std=c99 -O2 -Wall -Wextra -Werror -I../include -DTILES='"$(ROOT)/tile_library/maps/Countryside"'

EXAMPLES := $(basename $(wildcard *.c))
PROGRAMS := $(foreach name,$(EXAMPLES),$(OUT)/$(name) $(OUT)/$(name)_shared)

all: $(PROGRAMS)

libraries:
ifeq ($(LIBRARIES),$(RELEASE))
	cargo build --quiet --release --manifest-path $(ROOT)/Cargo.toml -p mazesmith-capi
endif
	mkdir -p $(OUT)

$(OUT)/%_shared: %.c libraries
	$(CC) $(CFLAGS) $< -o $@ -L$(LIBRARIES) -lmazesmith -Wl,-rpath,$(LIBRARIES)

$(OUT)/%: %.c libraries
	$(CC) $(CFLAGS) $< -o $@ $(LIBRARIES)/libmazesmith.a -lm -lpthread -ldl

check: $(PROGRAMS)
	for program in $^; do valgrind --quiet --error-exitcode=1 --leak-check=full --errors-for-leak-kinds=definite,indirect --show-leak-kinds=definite,indirect $$program >/dev/null || exit 1; done

.PHONY: all libraries check
