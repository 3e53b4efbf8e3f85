//! The lexer, and the vector pass and the finder against it.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The first half decorates 81 cells, and the second changes a copy of that in a few places.
    let (gaps, changes) = bytes.split_at(bytes.len() / 2);
    let mut gaps = gaps.split(|&byte| byte == 0).cycle();
    let model: Vec<u8> = (0..81)
        .flat_map(|cell| [gaps.next().unwrap_or_default(), &[b"530.7.196"[cell % 9]]].concat())
        .collect();
    let mut text = model.clone();
    for &[high, low, byte] in changes.as_chunks::<3>().0 {
        text[usize::from(u16::from_be_bytes([high, low])) % model.len()] = byte;
    }
    ninefold::internals::assert_spellings_agree(&text);
    ninefold::internals::assert_spellings_agree(&ninefold_fuzz::expanded(bytes));
    ninefold_fuzz::report(&[&text[..], b"\n", &model].concat(), Default::default(), 100);
});
