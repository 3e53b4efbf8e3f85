//! The walk over JSON and XML: any cut gives one answer, and what is kept stays well-formed.
#![no_main]

use ninefold_fuzz::{expanded, report};
use quick_xml::events::Event;

fn is_json(text: &[u8]) -> bool {
    serde_json::Deserializer::from_slice(text)
        .into_iter::<serde::de::IgnoredAny>()
        .all(|value| value.is_ok())
}

fn is_xml(text: &[u8]) -> bool {
    let mut reader = quick_xml::Reader::from_reader(text);
    let mut depth = 0;
    loop {
        match reader.read_event() {
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth -= 1,
            Ok(Event::Eof) => return depth == 0,
            Ok(_) => {}
            Err(_) => return false,
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [size, rest @ ..] = bytes else { return };
    let text = expanded(rest);
    let found = report(&text, Default::default(), usize::from(*size) * 4 + 1);
    found.assert_notices_the_invalid_board(rest);
    let is_well_formed = match &found.layout[..found.layout.len().min(3)] {
        "JSO" => is_json,
        "XML" => is_xml,
        _ => return,
    };
    assert!(
        found.trouble.is_some() || !is_well_formed(&text) || is_well_formed(&found.kept),
        "{}",
        text.escape_ascii()
    );
});
