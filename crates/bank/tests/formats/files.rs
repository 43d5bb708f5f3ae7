use std::fs;
use std::io::Write;

use spume_bank::ErrorKind;
use spume_bank::file::{self, Staged};

#[test]
fn an_unfinished_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bank");
    file::write(&path, b"old").unwrap();
    let mut staged = Staged::create(&path).unwrap();
    staged.write_all(&[0; 200_000]).unwrap();
    drop(staged);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn a_written_file_has_ordinary_permissions_and_keeps_its_links() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, ours, link] = ["plain", "ours", "link"].map(|name| folder.path().join(name));
    fs::write(&plain, b"").unwrap();
    file::write(&ours, b"old").unwrap();
    let permissions = |path| fs::metadata(path).unwrap().permissions();
    assert_eq!(permissions(&ours), permissions(&plain));
    std::os::unix::fs::symlink(&ours, &link).unwrap();
    file::write(&link, b"new").unwrap();
    assert!(link.is_symlink() && fs::read(&ours).unwrap() == b"new");
}

#[test]
fn a_file_over_the_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, [0; 11]).unwrap();
    assert_eq!(file::read(file.path(), 11).unwrap().len(), 11);
    assert_eq!(file::read(file.path(), 10).unwrap_err().kind(), ErrorKind::OverLimit);
}
