//! What a reader has to know about the text before a block.

/// Where in its input's structure a block starts or ends.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Nesting {
    /// The containers of JSON or XML that are open, outermost first.
    pub levels: Vec<Level>,
    /// The line that goes on here has a record already.
    pub has_a_record: bool,
    pub is_inside_a_line: bool,
    /// In free text, the next quote closes a string that has escaped line ends.
    pub closes_a_string: bool,
}

/// A list, a map or an element that is open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Level {
    pub is_list: bool,
    /// In JSON, the next member needs a comma before it.
    pub has_a_member: bool,
    /// In XML, a hash of the name that its end tag must have.
    pub name: u64,
    pub holds: Holds,
}

/// What the records among a container's members are. Their siblings get rows too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Holds {
    #[default]
    NoRecords,
    /// It is too long to look through, and no board has been seen in it.
    Unknown,
    BareBoards,
    Records,
    /// Each has its board in the same place, further down.
    Wrapped,
}
