//! What a save does to the file that was there.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use super::*;

#[test]
fn a_save_keeps_permissions_and_links() {
    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["Öse 零件.json", "link.json"].map(|name| folder.path().join(name));
    symlink("Öse 零件.json", &link).unwrap();
    save(&lug(), &link, Format::Stl).unwrap();
    fs::set_permissions(&file, Permissions::from_mode(0o640)).unwrap();
    save(&lug(), &link, Format::Billet).unwrap();
    assert!(link.is_symlink());
    assert_eq!(load(&file).unwrap(), lug());
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_failed_or_abandoned_save_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("part.json");
    fs::write(&file, "old").unwrap();
    assert!(save(&Part::default(), &file, Format::Billet).is_err());
    drop(Staged::new(&file, b"new").unwrap());
    fs::set_permissions(&file, Permissions::from_mode(0o444)).unwrap();
    assert_fails(save(&lug(), &file, Format::Billet), "read-only");
    assert_fails(check_writable(folder.path()), "is a directory");
    assert_fails(check_writable(&folder.path().join("lost/part.json")), "folder does not exist");
    assert_eq!(fs::read_to_string(&file).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
