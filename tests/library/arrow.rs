//! Arrow files and streams, with each way in which a column may be stored.

use std::sync::Arc;

use arrow_array::types::{Int8Type, Int16Type, UInt8Type};
use arrow_array::*;
use arrow_ipc::writer::{FileWriter, StreamWriter};
use arrow_schema::{Field, UnionFields};
use ninefold::{Column, Extract, SolutionColumn};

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
    let length = u32::from_le_bytes(*file[..file.len() - 6].last_chunk().unwrap()) as usize;
    let footer = arrow_ipc::root_as_footer(&file[file.len() - 10 - length..]).unwrap();
    let block = footer.recordBatches().unwrap().get(0);
    let mut overlong = file.clone();
    // A block ends with the length of its body, lowest byte first.
    overlong[block.0.as_ptr_range().end.addr() - file.as_ptr().addr() - 4] = 1;
    assert_matches(&read(&overlong), "error: *larger than the file", "overlong");
    assert_matches(&read(&file[..file.len() - 1]), "error: dump: broken Arrow*footer", "cut");
}

#[test]
fn a_row_to_compare_with_may_not_have_its_board_in_another_column() {
    let column = |texts: [Option<&str>; 3]| Arc::new(StringArray::from(texts.to_vec())) as ArrayRef;
    let puzzles = column([Some(INVALID), Some(INVALID), None]);
    for (other, expected) in
        [(PUZZLE, "train, record 3: *cannot be compared"), (GRID, "0 repeated")]
    {
        let others = column([None, None, Some(other)]);
        for train in as_file_and_stream(&[("puzzle", &puzzles), ("other", &others)]) {
            assert_matches(&against::compare(PUZZLE, &train, Options::default()), expected, other);
        }
    }
}

/// Each has a valid board, a null and an invalid board.
fn columns_of_every_kind() -> Vec<ArrayRef> {
    let texts = [Some(PUZZLE), None, Some(INVALID)];
    let digits = texts.map(|text| {
        text.map(|it| Vec::from_iter(it.bytes().map(|cell| cell.saturating_sub(b'0'))))
    });
    let lists = || digits.clone().map(|board| board.map(|it| it.into_iter().map(Some)));
    let binary = |width: usize| {
        let cell = |&digit: &u8| u64::from(digit).to_le_bytes().into_iter().take(width);
        let bytes = |board: &Vec<u8>| Vec::from_iter(board.iter().flat_map(cell));
        Arc::new(BinaryArray::from_iter(digits.iter().map(|it| it.as_ref().map(bytes))))
    };
    // The rows lie in the order of the bands 3, 1, 2, and the invalid board comes first.
    let cells = [2, 0].map(|board| digits[board].clone().unwrap());
    let cells = cells.iter().flat_map(|board| [&board[54..], &board[..54]].concat());
    let view = |starts: Vec<i32>, items: ArrayRef, nulls: Option<Vec<bool>>| -> ArrayRef {
        let (item, lengths) =
            (Field::new("item", items.data_type().clone(), true), vec![9; starts.len()]);
        Arc::new(ListViewArray::new(
            item.into(),
            starts.into(),
            lengths.into(),
            items,
            nulls.map(Into::into),
        ))
    };
    let starts = (0..18).map(|row| row / 9 * 81 + (row + 3) % 9 * 9).collect();
    let rows = view(starts, Arc::new(UInt8Array::from_iter_values(cells)), None);
    let members: Vec<ArrayRef> = vec![
        Arc::new(StringArray::from(texts.to_vec())),
        Arc::new(ListArray::from_iter_primitive::<UInt8Type, _, _>(lists())),
    ];
    let fields = members.iter().map(|it| Field::new("member", it.data_type().clone(), true));
    let fields = UnionFields::try_new([7, 3], fields).unwrap();
    let union = |offsets: Option<Vec<i32>>| {
        let (ids, offsets) = (vec![3, 7, 7].into(), offsets.map(Into::into));
        Arc::new(UnionArray::try_new(fields.clone(), ids, offsets, members.clone()).unwrap())
    };
    let others: [ArrayRef; 13] = [
        Arc::new(LargeStringArray::from(texts.to_vec())),
        Arc::new(StringViewArray::from(texts.to_vec())),
        Arc::new(DictionaryArray::<Int8Type>::from_iter(texts)),
        Arc::new(RunArray::<Int16Type>::from_iter(texts)),
        Arc::new(LargeListArray::from_iter_primitive::<UInt8Type, _, _>(lists())),
        Arc::new(LargeListViewArray::from_iter_primitive::<UInt8Type, _, _>(lists())),
        Arc::new(FixedSizeListArray::from_iter_primitive::<UInt8Type, _, _>(lists(), 81)),
        view(vec![9, 0, 0], rows, Some(vec![true, false, true])),
        union(None),
        union(Some(vec![0, 1, 2])),
        binary(1),
        binary(4),
        binary(8),
    ];
    members.iter().cloned().chain(others).collect()
}

#[test]
fn every_kind_of_column_is_read_and_is_searched_for_boards() {
    let puzzles: ArrayRef = Arc::new(StringArray::from(vec![PUZZLE; 3]));
    for column in columns_of_every_kind() {
        let kind = column.data_type().to_string();
        for bytes in as_file_and_stream(&[("puzzle", &column)]) {
            assert_eq!(read(&bytes), "1:valid 2:missing 3:box", "{kind}");
        }
        for bytes in as_file_and_stream(&[("puzzle", &puzzles), ("other", &column)]) {
            assert_matches(&read(&bytes), "*record 3: column 2 'other' holds puzzles too*", &kind);
        }
        let sliced = ninefold::ArrowColumn::new(
            &Field::new("", column.data_type().clone(), true),
            &[column.slice(1, 2)],
        );
        let boards = [0, 1].map(|row| {
            let text = String::from_utf8(sliced.text(row, ninefold::Size::NINE)?.into()).unwrap();
            Some(text.parse::<ninefold::Board>().unwrap().to_string())
        });
        assert_eq!(boards, [None, Some(INVALID.into())], "{kind}");
    }
}

/// What is carried of a column beside one puzzle for each of its values.
fn carried(column: ArrayRef) -> Result<Vec<String>, String> {
    let puzzles: ArrayRef = Arc::new(StringArray::from(vec![PUZZLE; column.len()]));
    let [file, _] = as_file_and_stream(&[("puzzle", &puzzles), ("extra", &column)]);
    let (mut options, mut values) = (Options::default(), Vec::new());
    options.with_columns.push(Column::Name("extra".into()));
    let check = Check::new(options).on_finding(|row| {
        values.push(String::from_utf8(row.carried(0).unwrap().into()).unwrap());
        ControlFlow::Continue(())
    });
    check.run([Input::reader("dump", &file[..])]).map_err(|error| error.to_string())?;
    Ok(values)
}

#[test]
fn a_carried_value_is_what_its_logical_type_says() {
    let decimals =
        |scale| Decimal32Array::from(vec![1205, -7]).with_precision_and_scale(6, scale).unwrap();
    let lists = [Some(vec![Some(1), None]), Some(Vec::new())];
    let cases: [(ArrayRef, _); 5] = [
        (Arc::new(decimals(2)), ["12.05", "-0.07"]),
        (Arc::new(decimals(-1)), ["12050", "-70"]),
        (Arc::new(BooleanArray::from(vec![Some(true), None])), ["true", ""]),
        (Arc::new(NullArray::new(2)), ["", ""]),
        (Arc::new(ListArray::from_iter_primitive::<Int8Type, _, _>(lists)), ["[1,null]", "[]"]),
    ];
    for (column, expected) in cases {
        assert_eq!(carried(column).unwrap(), expected);
    }
    assert!(carried(Arc::new(Date32Array::from(vec![1]))).unwrap_err().contains("dates and times"));
    // Together they are too long for one batch.
    let notes = Vec::from_iter((0..30).map(|row| format!("note {row}").repeat(20_000)));
    assert!(carried(Arc::new(StringArray::from(notes.clone()))).unwrap() == notes);
}

#[test]
fn boards_are_extracted_from_a_list_of_messages() {
    let texts = ["Solve $P.", "It is $S.", "Solve $Q.", "It is $S."].map(spelled);
    let content: ArrayRef = Arc::new(StringArray::from(texts.to_vec()));
    let messages = StructArray::try_from(vec![("content", content)]).unwrap();
    let item = Field::new("item", messages.data_type().clone(), true);
    let chats: ArrayRef =
        Arc::new(FixedSizeListArray::new(item.into(), 2, Arc::new(messages), None));
    let [file, _] = as_file_and_stream(&[("chat", &chats)]);
    for (solution, expected) in
        [("chat.1.content", "1:valid 2:changed-clue"), ("chat.2.content", "1:missing 2:missing")]
    {
        let mut options = Options::default();
        options.extract = Some(Extract::LastBoard);
        options.column = Some(Column::Name("chat.0.content".into()));
        options.solution = SolutionColumn::At(Column::Name(solution.into()));
        assert_eq!(read_input(Input::reader("dump", &file[..]), options), expected);
    }
    let mut options = Options::default();
    (options.extract, options.column) =
        (Some(Extract::LastBoard), Some(Column::Name("chat".into())));
    assert_matches(
        &read_input(Input::reader("dump", &file[..]), options),
        "*several texts*",
        "chat",
    );
}

#[test]
fn a_null_in_the_last_of_81_columns_is_a_blank() {
    let boards = [PUZZLE, INVALID].map(|board| format!("{}..", &board[..79]));
    let column = |cell: usize| -> (String, ArrayRef) {
        let digits = boards.iter().map(|board| board[cell..=cell].parse::<u8>().ok());
        (format!("c{cell}"), Arc::new(UInt8Array::from_iter(digits)))
    };
    let columns = Vec::from_iter((0..81).map(column));
    let [file, _] =
        as_file_and_stream(&Vec::from_iter(columns.iter().map(|(name, it)| (&name[..], it))));
    assert_eq!(read(&file), "1:valid 2:box");
}

#[test]
fn puzzles_and_solutions_in_turns_are_a_doubt() {
    let boards = ["$P", "$S", "$P", "$S", "$Q", "$S"].map(spelled);
    let boards: ArrayRef = Arc::new(StringArray::from(boards.to_vec()));
    let [file, _] = as_file_and_stream(&[("board", &boards)]);
    assert_matches(&read(&file), "*6:valid error: *not paired", "turns");
}
