//! Which files of a folder or a zip are meant, going by their names.

use globset::{GlobBuilder, GlobMatcher};

use crate::error::ErrorKind;

/// The extensions of source code, documents and settings.
const PROSE: &str = "\
    asm bash bat c cc cjs clj cmake cpp cs css cu cxx dart el elm erl ex exs f90 fs go gradle groovy h hpp hs \
    ipynb java jl js jsx kt kts less lisp lua m map mjs ml mm nim pas php pl pro ps1 py pyi r rb rkt rs sass \
    scala scm scss sh sql svelte swift tex ts tsx vb vue zig adoc htm html markdown md mdx rst xhtml \
    cfg conf ini json5 properties ron toml tres yaml yml";

/// The extensions of media, fonts and compiled files.
const MEDIA: &str = "\
    avi avif bmp flac gif heic icns ico jpeg jpg m4a mkv mov mp3 mp4 ogg opus pdf png psd svg svgz tif tiff wav \
    webm webp eot otf ttc ttf woff woff2 \
    a aab aar apk beam class dex dll dylib exe jar lib o obj pdb pyc pyd rlib so wasm whl";

/// The folder in which a file lies.
pub fn folder(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

pub fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A packed file is what it would be if it were unpacked: `README.md.gz` is a document.
pub fn is_prose(path: &str) -> bool {
    let unpacked = [".gz", ".zst", ".xz", ".bz2"].iter().find_map(|it| path.strip_suffix(it));
    let extension = extension(unpacked.unwrap_or(path));
    PROSE.split_whitespace().any(|known| known == extension)
}

pub fn is_media(path: &str) -> bool {
    let extension = extension(path);
    MEDIA.split_whitespace().any(|known| known == extension)
}

/// Whether the name without its last extension is `puzzles`, or ends as a dump's would.
pub fn is_named_as_a_dump(path: &str) -> bool {
    let stem = file_name(path).rsplit_once('.').map_or(file_name(path), |(stem, _)| stem);
    ["puzzles", "sudokus"].iter().any(|name| stem.eq_ignore_ascii_case(name))
        || matches!(&*extension(stem), "csv" | "tsv" | "txt" | "jsonl" | "sdm" | "npy")
}

/// Whether it is one of the files that describe a folder of Parquet files.
pub fn only_describes_others(path: &str) -> bool {
    matches!(file_name(path), "_metadata" | "_common_metadata" | "_SUCCESS")
}

/// Globs as ripgrep has them: the last match wins, and `!` in front leaves files out.
#[derive(Clone, Default)]
pub struct Globs(Vec<Glob>);

#[derive(Clone)]
struct Glob {
    matcher: GlobMatcher,
    includes: bool,
    /// It is held against the path, not just the name.
    has_a_slash: bool,
    /// It ends in a slash.
    is_for_folders: bool,
}

impl Globs {
    pub fn new(globs: &[String]) -> Result<Globs, ErrorKind> {
        let glob = |text: &String| {
            let pattern = text.strip_prefix('!').unwrap_or(text);
            let includes = pattern.len() == text.len();
            let pattern = pattern.trim_end_matches('/');
            let built = GlobBuilder::new(pattern.trim_start_matches("./").trim_start_matches('/'))
                .literal_separator(true)
                .build();
            let built = built.map_err(|error| ErrorKind::BadGlob {
                detail: crate::escape::printable(error.to_string().as_bytes()),
            })?;
            Ok(Glob {
                matcher: built.compile_matcher(),
                includes,
                has_a_slash: pattern.contains('/'),
                is_for_folders: text.ends_with('/'),
            })
        };
        globs.iter().map(glob).collect::<Result<_, _>>().map(Globs)
    }

    /// What the last glob that matches says.
    fn verdict(&self, path: &str, is_a_folder: bool) -> Option<bool> {
        let matches = |glob: &&Glob| {
            (is_a_folder || !glob.is_for_folders)
                && glob.matcher.is_match(if glob.has_a_slash { path } else { file_name(path) })
        };
        self.0.iter().rfind(matches).map(|glob| glob.includes)
    }

    pub fn exclude_a_folder_of(&self, path: &str) -> bool {
        path.match_indices('/').any(|(slash, _)| self.verdict(&path[..slash], true) == Some(false))
    }

    /// Only those that leave files out.
    pub fn exclusions(&self) -> Globs {
        Globs(self.0.iter().filter(|glob| !glob.includes).cloned().collect())
    }

    /// Whether the file at this path inside a folder or a zip is read. A zip in a folder is like a folder,
    /// and `archive` is its own path there, or `/` for one that was named.
    pub fn include(&self, path: &str, archive: Option<&str>) -> bool {
        let by_default = || {
            self.0.iter().all(|glob| !glob.includes)
                || archive.map_or_else(
                    || extension(path) == "zip",
                    |archive| archive != "/" && self.verdict(archive, false) == Some(true),
                )
        };
        !self.exclude_a_folder_of(path) && self.verdict(path, false).unwrap_or_else(by_default)
    }

    /// Whether a zip's members are read unless they are excluded. `archive` is its path, if it lies in a folder.
    pub fn include_all_of(&self, archive: Option<&str>) -> bool {
        self.include("", archive.or(Some("/")))
    }
}
