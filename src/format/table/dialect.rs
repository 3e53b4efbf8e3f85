//! Steps over a row's fields without reading them, for the fast paths. Each step gives up, with
//! `None`, at anything that only the careful path can judge.

use crate::rule::kernel::Kernel;

pub trait Dialect: Copy {
    /// From a field's start to its end.
    fn field(self, text: &[u8], at: usize) -> Option<usize>;
    /// From a field's end to the start of the next.
    fn separator(self, text: &[u8], at: usize) -> Option<usize>;
    /// From a field's end, which is not the line's, to the line end.
    fn rest_of_row(self, text: &[u8], at: usize) -> Option<usize>;
}

#[derive(Clone, Copy)]
pub struct Delimited {
    pub kernel: Kernel,
    pub separator: u8,
}

impl Dialect for Delimited {
    #[inline(always)]
    fn field(self, text: &[u8], at: usize) -> Option<usize> {
        if *text.get(at)? != b'"' {
            return self.kernel.find(text, at, [self.separator, b'\n', b'\r']);
        }
        let mut at = at;
        // Two quotes inside read as one quoted stretch straight after another.
        while *text.get(at)? == b'"' {
            at = self.kernel.find(text, at + 1, [b'"', b'\n', b'\r'])?;
            at = (text[at] == b'"').then_some(at + 1)?;
        }
        Some(at)
    }

    #[inline(always)]
    fn separator(self, text: &[u8], at: usize) -> Option<usize> {
        let mut next = (*text.get(at)? == self.separator).then_some(at + 1)?;
        // A quote after a space opens nothing, so the space cannot simply be dropped there.
        if *text.get(next)? == b' ' && *text.get(next + 1)? != b'"' {
            next += 1;
        }
        Some(next)
    }

    #[inline(always)]
    fn rest_of_row(self, text: &[u8], mut at: usize) -> Option<usize> {
        if text[at] != self.separator {
            return None;
        }
        let stop = self.kernel.find(text, at, [b'"', b'\n', b'\r'])?;
        if text[stop] != b'"' {
            return Some(stop);
        }
        while !is_line_end(*text.get(at)?) {
            at = self.field(text, self.separator(text, at)?)?;
        }
        Some(at)
    }
}

#[derive(Clone, Copy)]
pub struct Spaced {
    pub kernel: Kernel,
}

impl Dialect for Spaced {
    #[inline(always)]
    fn field(self, text: &[u8], at: usize) -> Option<usize> {
        let end = self.kernel.find(text, at, [b' ', b'\t', b'\n', b'\r'])?;
        (end > at && text[at] != b'"').then_some(end)
    }

    #[inline(always)]
    fn separator(self, text: &[u8], at: usize) -> Option<usize> {
        let mut next = at;
        while matches!(text.get(next)?, b' ' | b'\t') {
            next += 1;
        }
        (next > at).then_some(next)
    }

    #[inline(always)]
    fn rest_of_row(self, text: &[u8], at: usize) -> Option<usize> {
        if !matches!(text[at], b' ' | b'\t') {
            return None;
        }
        self.kernel.find(text, at, [b'\n', b'\r'])
    }
}

#[inline(always)]
pub fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

#[inline(always)]
pub fn pass_fields(
    dialect: impl Dialect,
    text: &[u8],
    count: usize,
    mut at: usize,
) -> Option<usize> {
    for _ in 0..count {
        at = dialect.separator(text, dialect.field(text, at)?)?;
    }
    Some(at)
}

/// From a line end to the next line.
#[inline(always)]
pub fn after_line_end(text: &[u8], at: usize) -> usize {
    if text[at] == b'\r' && text.get(at + 1) == Some(&b'\n') { at + 2 } else { at + 1 }
}
