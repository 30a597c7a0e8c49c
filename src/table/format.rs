//! The bytes of a table. `docs/table-format.md` describes them.

use super::sums::{self, Sums};

const MAGIC: &[u8; 8] = b"SPRAGUE\0";
pub(crate) const VERSION: u32 = 2;
/// The version of a window that leaves out values and hashes, for its reader to regenerate.
const PACKED_VERSION: u32 = 3;

/// The bytes in each of the two copies of the header.
pub(super) const COPY: usize = 4096;
/// Where the game's rules start.
pub(super) const RULES: usize = 2 * COPY;

/// The bytes in both copies of the header.
pub(crate) const HEADER_BYTES: u64 = RULES as u64;

const PROOF: usize = 128;
const CRC: usize = COPY - 4;
const SUMS: usize = CRC - 4 * sums::MOST;

/// No table is this large, and no sum of sizes below it overflows.
const MOST_BYTES: u64 = 1 << 58;

/// Whether `start`, the first bytes of a file, bears the mark of a table in either header.
pub(crate) fn is_marked(start: &[u8]) -> bool {
    start.chunks(COPY).take(2).any(|copy| copy.starts_with(MAGIC))
}

/// A proved period, as a table stores it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Proved {
    pub period: u64,
    pub preperiod: u64,
    pub saltus: u64,
    pub proof: String,
}

/// What a table says about the run that writes it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Notes {
    /// The depth asked of a window run, or 0 if every value is kept.
    pub depth: u64,
    /// The time spent computing.
    pub milliseconds: u64,
    /// Heaps a second, lately.
    pub rate: u64,
    pub proved: Option<Proved>,
    /// Whether the window has been packed. It may have gone on since.
    pub is_packed: bool,
}

/// One checkpoint: how much of the file counts, and its checksums.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Header {
    pub version: u32,
    /// Bytes per value.
    pub width: usize,
    pub rules_len: usize,
    pub rules_crc: u32,
    /// The log of events, between the rules and the values.
    pub log_len: usize,
    pub log_crc: u32,
    pub sums: Sums,
    pub journal_len: u64,
    pub notes: Notes,
}

/// Why the start of a file is no header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unreadable {
    Foreign,
    Newer(u32),
    Damaged,
}

/// The rules or the log as they are stored: padded with zeros, so that the values are aligned.
pub(super) fn padded(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes.resize(bytes.len().next_multiple_of(64), 0);
    bytes
}

fn u32_at(bytes: &[u8], at: usize) -> u32 {
    bytemuck::pod_read_unaligned(&bytes[at..at + 4])
}

fn has_its_crc(copy: &[u8]) -> bool {
    u32_at(copy, CRC) == crc32fast::hash(&copy[..CRC])
}

impl Header {
    /// The header of a table with no values.
    pub fn new(rules: &str, log: &[u8], width: usize) -> Self {
        Self {
            version: VERSION,
            width,
            rules_len: rules.len(),
            rules_crc: crc32fast::hash(&padded(rules.as_bytes())),
            log_len: log.len(),
            log_crc: crc32fast::hash(&padded(log)),
            sums: Sums::default(),
            journal_len: 0,
            notes: Notes::default(),
        }
    }

    /// Counts `heaps` values, with the checksums that the first copy in a damaged `start` gives.
    pub fn take_sums(&mut self, start: &[u8], heaps: u64) {
        let block =
            heaps.div_ceil(sums::MOST as u64).next_power_of_two().max(Sums::default().block);
        let crcs = (0..heaps.div_ceil(block) as usize).map(|index| u32_at(start, SUMS + 4 * index));
        self.sums = Sums { heaps, block, crcs: crcs.collect() };
    }

    /// The version to write. Values alone are laid out as in version 1, which more programs read.
    pub fn least_version(&self) -> u32 {
        match (self.log_len, self.journal_len) {
            (0, 0) => 1,
            (_, 1..) if self.notes.is_packed => PACKED_VERSION,
            _ => VERSION,
        }
    }

    /// Where the log is.
    pub fn log_offset(&self) -> u64 {
        (RULES + self.rules_len.next_multiple_of(64)) as u64
    }

    pub fn heaps(&self) -> u64 {
        self.sums.heaps
    }

    /// Where the value of `heap` is. The journal starts after the last.
    pub fn offset(&self, heap: u64) -> u64 {
        self.log_offset() + self.log_len.next_multiple_of(64) as u64 + heap * self.width as u64
    }

    pub fn end(&self) -> u64 {
        self.offset(self.heaps()) + self.journal_len
    }

    pub fn encode(&self) -> [u8; COPY] {
        let mut bytes = [0; COPY];
        let mut put = |at: usize, field: &[u8]| bytes[at..][..field.len()].copy_from_slice(field);
        let Notes { depth, milliseconds, rate, ref proved, .. } = self.notes;
        put(0, MAGIC);
        put(8, bytemuck::bytes_of(&[self.version, self.width as u32]));
        put(16, bytemuck::bytes_of(&[self.heaps(), self.offset(0)]));
        put(32, bytemuck::bytes_of(&[self.rules_len as u32, self.rules_crc]));
        put(40, bytemuck::bytes_of(&[self.sums.block, self.journal_len]));
        put(56, bytemuck::bytes_of(&[depth, milliseconds, rate]));
        put(112, bytemuck::bytes_of(&[self.log_len as u32, self.log_crc]));
        // A proof too long for its field is left out, and found again when it is needed.
        if let Some(proved) = proved.as_ref().filter(|proved| proved.proof.len() <= SUMS - PROOF) {
            put(88, bytemuck::bytes_of(&[proved.period, proved.preperiod, proved.saltus]));
            put(PROOF, proved.proof.as_bytes());
        }
        put(SUMS, bytemuck::cast_slice(&self.sums.crcs));
        let crc = crc32fast::hash(&bytes[..CRC]);
        bytes[CRC..].copy_from_slice(&crc.to_le_bytes());
        bytes
    }

    /// The checksum that it ends with. That of all its bytes would be the same for every header.
    pub fn checksum(&self) -> u32 {
        u32_at(&self.encode(), CRC)
    }

    /// Reads the first sound copy in `start`, the first bytes of a file.
    pub fn decode(start: &[u8]) -> Result<Self, Unreadable> {
        let sound = start.chunks_exact(COPY).take(2).find_map(Self::decode_copy);
        if start.starts_with(MAGIC) && start.len() >= 12 && u32_at(start, 8) > PACKED_VERSION {
            // Beside a sound second copy, a version that fails the checksum is only damage.
            if sound.is_none() || has_its_crc(start) {
                return Err(Unreadable::Newer(u32_at(start, 8)));
            }
        }
        sound.ok_or(if is_marked(start) { Unreadable::Damaged } else { Unreadable::Foreign })
    }

    fn decode_copy(bytes: &[u8]) -> Option<Self> {
        let word = |at: usize| bytemuck::pod_read_unaligned::<u64>(&bytes[at..at + 8]);
        let sound = bytes.starts_with(MAGIC)
            && (1..=PACKED_VERSION).contains(&u32_at(bytes, 8))
            && has_its_crc(bytes);
        let (width, heaps, block, journal_len) = (u32_at(bytes, 12), word(16), word(40), word(48));
        let sensible = matches!(width, 1 | 2 | 4)
            && heaps.max(block).max(journal_len).max(word(56)) < MOST_BYTES
            && block.is_power_of_two()
            && heaps.div_ceil(block) <= sums::MOST as u64;
        if !(sound && sensible) {
            return None;
        }
        let crcs = (0..heaps.div_ceil(block) as usize).map(|i| u32_at(bytes, SUMS + 4 * i));
        let proof = str::from_utf8(&bytes[PROOF..SUMS]).ok()?.trim_end_matches('\0').into();
        let proved = Proved { period: word(88), preperiod: word(96), saltus: word(104), proof };
        Some(Self {
            version: u32_at(bytes, 8),
            log_len: u32_at(bytes, 112) as usize,
            log_crc: u32_at(bytes, 116),
            width: width as usize,
            rules_len: u32_at(bytes, 32) as usize,
            rules_crc: u32_at(bytes, 36),
            sums: Sums { heaps, block, crcs: crcs.collect() },
            journal_len,
            notes: Notes {
                depth: word(56),
                milliseconds: word(64),
                rate: word(72),
                proved: Some(proved).filter(|proved| proved.period > 0),
                is_packed: u32_at(bytes, 8) == PACKED_VERSION,
            },
        })
    }
}

/// The bytes in front of each entry of a journal: its length and its checksum.
pub(super) const FRAME: usize = 8;

/// An entry of a journal, in two parts so that a long list of values need not be copied.
pub(crate) struct Entry<'a> {
    pub head: Vec<u8>,
    pub body: &'a [u8],
}

impl Entry<'_> {
    /// The bytes that it takes in the journal.
    pub fn bytes(&self) -> u64 {
        (FRAME + self.head.len() + self.body.len()) as u64
    }

    /// The frame, and then the head.
    pub(super) fn framed_head(&self) -> Vec<u8> {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&self.head);
        hasher.update(self.body);
        let len = u32::try_from(self.head.len() + self.body.len()).expect("a state is under 4 GB");
        [bytemuck::bytes_of(&[len, hasher.finalize()]), &self.head].concat()
    }
}
