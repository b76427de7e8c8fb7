//! The header that is checked in is the one that the source gives.

#[test]
fn the_header_is_current() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let header =
        cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs")).generate().unwrap();
    assert!(
        !header.write_to_file(folder.join("include/mazesmith.h")),
        "the header was out of date, and has been rewritten"
    );
}
