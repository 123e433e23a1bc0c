//! Files that are never seen half written.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;
/// Where `/dev/stdout` and its like lead: files that are open already, and must stay the same files.
const OPEN_FILES: [&str; 2] = ["/proc/self/fd", "/dev/fd"];

/// A file that takes its name only on [`AtomicFile::commit`]. Until then it is `NAME.part`, which
/// dropping removes, and which the next attempt overwrites after a kill.
///
/// Symbolic links are followed, and a file that is replaced keeps its permissions. What cannot be
/// replaced, such as a pipe or a device, is written straight into.
pub struct AtomicFile {
    file: BufWriter<File>,
    path: PathBuf,
    partial: Option<PathBuf>,
}

impl AtomicFile {
    /// Starts the file, and creates its folder. Fails if another process is writing it.
    pub fn create(path: &Path) -> io::Result<Self> {
        let path = destination(path);
        let old = match fs::metadata(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            found => Some(found?),
        };
        if is_open_file(&path) || old.as_ref().is_some_and(|old| !old.is_file()) {
            let file = File::options().append(true).open(&path)?;
            return Ok(Self { file: BufWriter::new(file), path, partial: None });
        }
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        let partial = Self::partial_path(&path);
        let file = File::options().write(true).create(true).truncate(false).open(&partial)?;
        // Some network file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::other("another process is writing it"));
        }
        file.set_len(0)?;
        // Private from its first byte; but a read-only leftover would block the next attempt.
        if let Some(old) = old.filter(|old| !old.permissions().readonly()) {
            file.set_permissions(old.permissions()).ok();
        }
        Ok(Self { file: BufWriter::new(file), path, partial: Some(partial) })
    }

    /// Where the contents of `path` are kept until they are committed.
    pub fn partial_path(path: &Path) -> PathBuf {
        destination(path).with_added_extension("part")
    }

    /// Waits until the contents are on the disk, then gives the file its name.
    pub fn commit(mut self) -> io::Result<()> {
        self.file.flush()?;
        if let Some(partial) = &self.partial {
            if let Ok(old) = fs::metadata(&self.path) {
                // Some file systems have no permissions to keep.
                self.file.get_ref().set_permissions(old.permissions()).ok();
            }
            self.file.get_ref().sync_all()?;
            fs::rename(partial, &self.path)?;
        }
        self.partial = None;
        Ok(())
    }
}

/// Where a chain of symbolic links ends, even if nothing is there yet.
fn destination(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| {
        let target = fs::read_link(link).ok().filter(|_| !is_open_file(link))?;
        Some(link.parent()?.join(target))
    };
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    chain.take(MAX_LINKS + 1).last().unwrap_or_default()
}

fn is_open_file(path: &Path) -> bool {
    OPEN_FILES.iter().any(|folder| path.starts_with(folder))
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        if let Some(partial) = &self.partial {
            // A leftover is harmless: nothing reads it.
            fs::remove_file(partial).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_commit_leaves_a_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("table");
        let mut file = AtomicFile::create(&path).unwrap();
        file.write_all(b"abandoned").unwrap();
        assert!(AtomicFile::create(&path).is_err(), "two writers at once");
        drop(file);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);

        fs::write(path.with_extension("part"), "left by a killed process").unwrap();
        let mut file = AtomicFile::create(&path).unwrap();
        file.write_all(b"whole").unwrap();
        assert!(!path.exists());
        file.commit().unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"whole");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    mod unix {
        use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

        use super::*;

        fn write(path: &Path) -> io::Result<()> {
            let mut file = AtomicFile::create(path)?;
            file.write_all(b"new")?;
            file.commit()
        }

        #[test]
        fn links_are_followed_and_the_mode_is_kept() {
            let folder = tempfile::tempdir().unwrap();
            let [outer, inner, real, circle] =
                ["outer", "inner", "deep/real", "circle"].map(|name| folder.path().join(name));
            symlink("inner", &outer).unwrap();
            symlink("deep/real", &inner).unwrap();
            write(&outer).unwrap();
            for mode in [0o600, 0o444, 0o755] {
                fs::set_permissions(&real, fs::Permissions::from_mode(mode)).unwrap();
                write(&outer).unwrap();
                assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, mode);
            }
            assert!(outer.is_symlink() && inner.is_symlink());
            assert_eq!(fs::read(&real).unwrap(), b"new");

            symlink("circle", &circle).unwrap();
            assert!(write(&circle).is_err() && circle.is_symlink());
        }

        #[test]
        fn a_pipe_is_written_into() {
            let folder = tempfile::tempdir().unwrap();
            let pipe = folder.path().join("pipe");
            assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
            let path = pipe.clone();
            let reader = std::thread::spawn(|| fs::read(path));
            write(&pipe).unwrap();
            assert!(fs::metadata(&pipe).unwrap().file_type().is_fifo());
            assert_eq!(reader.join().unwrap().unwrap(), b"new");
        }
    }
}
