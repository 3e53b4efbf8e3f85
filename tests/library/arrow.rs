//! Arrow files and streams, with each way in which a column may be stored.

use std::sync::Arc;

use arrow_array::*;
use arrow_ipc::writer::{FileWriter, StreamWriter};

use super::*;

fn as_file_and_stream(columns: &[(&str, &ArrayRef)]) -> [Vec<u8>; 2] {
    let columns = columns.iter().map(|&(name, column)| (name, column.clone()));
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let mut file = FileWriter::try_new(Vec::new(), &batch.schema()).unwrap();
    let mut stream = StreamWriter::try_new(Vec::new(), &batch.schema()).unwrap();
    file.write(&batch).and(stream.write(&batch)).unwrap();
    [file.into_inner().unwrap(), stream.into_inner().unwrap()]
}

fn read(bytes: &[u8]) -> String {
    read_input(Input::reader("dump", bytes), Options::default())
}

#[test]
fn nothing_but_zeros_may_follow_the_end() {
    let puzzles: ArrayRef = Arc::new(StringArray::from(vec![PUZZLE; 2]));
    let [file, stream] = as_file_and_stream(&[("puzzle", &puzzles)]);
    for sound in [&file, &stream, &[&stream[..], &[0; 512]].concat()] {
        assert_eq!(read(sound), "1:valid 2:valid");
    }
    for joined in [file.repeat(2), stream.repeat(2), [&stream[..], &file].concat()] {
        assert_matches(&read(&joined), "*error: *files are joined*", "joined");
    }
    assert_matches(&read(&file[..file.len() - 1]), "*error: *cut short", "cut");
}
