use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// An empty working folder.
pub struct Shell(TempDir);

pub struct Wav {
    pub channels: usize,
    pub rate: u32,
    pub samples: Vec<i16>,
    /// The first and the last frame.
    pub looped: Option<[u32; 2]>,
}

pub fn shared_file(name: &str) -> String {
    format!("{}/../../../shared/formats/files/{name}", env!("CARGO_MANIFEST_DIR"))
}

pub fn pcm(bytes: &[u8]) -> Vec<i16> {
    bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect()
}

impl Shell {
    pub fn with(files: &[(&str, &[u8])]) -> Self {
        let shell = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, bytes)| fs::write(shell.path(name), bytes).unwrap());
        shell
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Every file and empty folder, at any depth.
    pub fn files(&self) -> Vec<String> {
        fn walk(path: &Path) -> Vec<PathBuf> {
            let entries = fs::read_dir(path).into_iter().flatten();
            let inside: Vec<_> = entries.flat_map(|entry| walk(&entry.unwrap().path())).collect();
            if inside.is_empty() { vec![path.to_owned()] } else { inside }
        }
        let relative = |path: PathBuf| {
            path.strip_prefix(&self.0).unwrap().to_str().unwrap().replace('\\', "/")
        };
        let mut files: Vec<_> = walk(self.0.path()).into_iter().map(relative).collect();
        files.sort();
        files
    }

    pub fn run(&self, program: &str, args: &[&str]) -> Output {
        Command::new(program).args(args).current_dir(&self.0).output().unwrap()
    }

    /// Standard output and standard error of a run that must succeed.
    pub fn spume(&self, args: &[&str]) -> [String; 2] {
        let output = self.run(env!("CARGO_BIN_EXE_spume"), args);
        let texts = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert!(output.status.success(), "{args:?}: {}", texts[1]);
        texts
    }

    /// The one line of a run that must be refused, and must leave the folder as it was.
    pub fn refusal(&self, args: &[&str]) -> String {
        let contents =
            || self.files().into_iter().map(|name| (fs::read(self.path(&name)).ok(), name));
        let before: Vec<_> = contents().collect();
        let output = self.run(env!("CARGO_BIN_EXE_spume"), args);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(
            (output.status.code(), message.lines().count()),
            (Some(1), 1),
            "{args:?}: {message}"
        );
        assert!(output.stdout.is_empty() && contents().eq(before), "{args:?}");
        message
    }

    pub fn items(&self, file: &str) -> Vec<Value> {
        let listing: Value =
            serde_json::from_str(&self.spume(&["info", file, "--json"])[0]).unwrap();
        listing["items"].as_array().unwrap().clone()
    }

    pub fn wav(&self, name: &str) -> Wav {
        let bytes = self.read(name);
        let word = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap());
        let end = 44 + word(40) as usize;
        let loops = bytes.len() > end && word(end + 36) == 1;
        Wav {
            channels: bytes[22].into(),
            rate: word(24),
            samples: pcm(&bytes[44..end]),
            looped: loops.then(|| [word(end + 52), word(end + 56)]),
        }
    }
}
