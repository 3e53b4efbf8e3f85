//! Gives a new file the owner and permissions of the one that it replaces.

use std::fs::{File, Metadata};
use std::path::Path;

/// Nobody gains access: whatever cannot be carried over is made up for by allowing less. Failures
/// are not errors, as some file systems have no permissions to set.
#[cfg(unix)]
pub fn inherit(new: &File, old_path: &Path, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
    // Only root may give a file away, but anyone may choose among their own groups.
    let keeps_group = fchown(new, Some(old.uid()), Some(old.gid()))
        .or_else(|_| fchown(new, None, Some(old.gid())))
        .is_ok();
    let mut mode = old.mode() & 0o777;
    match copy_acl(new, old_path, keeps_group) {
        Acl::Copied => {}
        // The group bits were the ACL's mask, and its entries may have shut people out.
        Acl::Lost => mode &= 0o700,
        Acl::Absent if keeps_group => {}
        Acl::Absent => {
            let for_both = mode >> 3 & mode & 0o7;
            mode = mode & 0o700 | for_both << 3 | for_both;
        }
    }
    let _ = new.set_permissions(PermissionsExt::from_mode(mode));
}

#[cfg(not(unix))]
pub fn inherit(new: &File, _: &Path, old: &Metadata) {
    let _ = new.set_permissions(old.permissions());
}

#[cfg(unix)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
enum Acl {
    Absent,
    Copied,
    Lost,
}

#[cfg(target_os = "linux")]
fn copy_acl(new: &File, old_path: &Path, keeps_group: bool) -> Acl {
    use rustix::fs::{XattrFlags, fremovexattr, fsetxattr, getxattr};
    use rustix::io::Errno;
    const NAME: &str = "system.posix_acl_access";
    // The folder's default ACL is for new files, which this one is not.
    let _ = fremovexattr(new, NAME);
    let mut acl = vec![0; 1 << 16];
    match getxattr(old_path, NAME, &mut acl[..]) {
        Err(Errno::NODATA | Errno::NOTSUP) => Acl::Absent,
        Ok(length)
            if keeps_group && fsetxattr(new, NAME, &acl[..length], XattrFlags::empty()).is_ok() =>
        {
            Acl::Copied
        }
        _ => Acl::Lost,
    }
}

#[cfg(all(unix, not(target_os = "linux")))]
fn copy_acl(_: &File, _: &Path, _: bool) -> Acl {
    Acl::Absent
}
