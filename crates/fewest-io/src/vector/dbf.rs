//! The ids in a Shapefile's `.dbf`. They are read from its text, since a double would merge long numbers.

use encoding_rs::{Encoding, WINDOWS_1252};

use crate::Id;
use crate::error::Result;
use crate::text::records::column_named;

const DELETED: u8 = b'*';
const END_OF_FIELDS: u8 = b'\r';
/// Where the header has these.
const HEADER_LENGTH_AT: usize = 8;
const RECORD_LENGTH_AT: usize = 10;
const LANGUAGE_AT: usize = 29;
/// The header's fixed part and each field's description are this long.
const ENTRY: usize = 32;

/// The code page of each language byte. Any other is read as Windows-1252, in which all bytes differ.
const LANGUAGES: [(&[u8], u16); 13] = [
    (&[0x26, 0x65], 866),
    (&[0x50, 0x7C], 874),
    (&[0x13, 0x7B], 932),
    (&[0x4D, 0x7A], 936),
    (&[0x4E, 0x79], 949),
    (&[0x4F, 0x78], 950),
    (&[0xC8], 1250),
    (&[0xC9], 1251),
    (&[0xCB], 1253),
    (&[0xCA], 1254),
    (&[0x7D], 1255),
    (&[0x7E], 1256),
    (&[0xCC], 1257),
];

pub(super) struct Table<'a> {
    bytes: &'a [u8],
    encoding: &'static Encoding,
}

/// Where a column lies in each record, and the letter of its type.
#[derive(Clone, Copy)]
pub(super) struct Field {
    start: usize,
    len: usize,
    kind: u8,
}

/// A `.cpg` holds a name like `UTF-8`, or a number like `1251`, `ANSI 1251` or `88595`.
fn encoding_of(code_page: &[u8]) -> Option<&'static Encoding> {
    let digits: String =
        code_page.iter().filter(|byte| byte.is_ascii_digit()).map(|&digit| char::from(digit)).collect();
    let by_number = || match digits.strip_prefix("8859") {
        Some(part) => Encoding::for_label(format!("iso-8859-{part}").as_bytes()),
        None => codepage::to_encoding(digits.parse().ok()?),
    };
    Encoding::for_label(crate::text::decode(code_page).as_bytes()).or_else(by_number)
}

impl<'a> Table<'a> {
    pub fn new(bytes: &'a [u8], code_page: Option<&[u8]>) -> Self {
        let language =
            LANGUAGES.iter().find(|(marks, _)| bytes.get(LANGUAGE_AT).is_some_and(|mark| marks.contains(mark)));
        let stated = code_page.and_then(encoding_of).or_else(|| codepage::to_encoding(language?.1));
        Self { bytes, encoding: stated.unwrap_or(WINDOWS_1252) }
    }

    pub fn field(&self, column: &str) -> Result<Field> {
        let entries = self.bytes.as_chunks::<ENTRY>().0.iter().skip(1).take_while(|entry| entry[0] != END_OF_FIELDS);
        let mut end = 1;
        let describe = |entry: &[u8; ENTRY]| {
            let name = entry[..11].split(|&byte| byte == 0).next().unwrap_or_default();
            let field = Field { start: end, len: entry[16].into(), kind: entry[11] };
            end += field.len;
            (self.encoding.decode(name).0.trim().to_owned(), field)
        };
        let (names, fields): (Vec<String>, Vec<Field>) =
            entries.take(self.length(HEADER_LENGTH_AT) / ENTRY).map(describe).unzip();
        let name = column_named(column, names.iter().map(String::as_str))?;
        Ok(fields[names.iter().position(|each| each == name).unwrap_or(0)])
    }

    fn length(&self, at: usize) -> usize {
        self.bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |&bytes| u16::from_le_bytes(bytes).into())
    }

    fn record(&self, number: usize) -> &[u8] {
        self.bytes.get(self.length(HEADER_LENGTH_AT) + number * self.length(RECORD_LENGTH_AT)..).unwrap_or_default()
    }

    pub fn is_deleted(&self, number: usize) -> bool {
        self.record(number).first() == Some(&DELETED)
    }

    /// `None` if the record has no value there.
    pub fn id(&self, number: usize, Field { start, len, kind }: Field) -> Option<Id> {
        let bytes = self.record(number).get(start..start + len)?;
        let text = bytes.split(|&byte| byte == 0).next()?;
        match kind {
            b'N' | b'F' => Id::of_digits(str::from_utf8(text).ok()?),
            b'I' => Some(Id::Number(i32::from_le_bytes(bytes.try_into().ok()?).into())),
            b'B' | b'O' => Some(Id::of_number(f64::from_le_bytes(bytes.try_into().ok()?))),
            _ => Id::of_bytes(text, self.encoding),
        }
    }
}
