//! The header that nets, books and training samples share: a kind, a version and a checksum.

/// One kind of file. It starts with the magic, the version and the CRC-32 of the rest, four bytes
/// each, little-endian.
pub struct Format {
    pub name: &'static str,
    pub magic: [u8; 4],
    pub version: u32,
}

impl Format {
    /// The whole file for this body.
    pub fn seal(&self, body: &[u8]) -> Vec<u8> {
        let header = [self.magic, self.version.to_le_bytes(), crc32fast::hash(body).to_le_bytes()];
        [header.as_flattened(), body].concat()
    }

    /// The body of a file, once its header is found right.
    pub fn open<'a>(&self, file: &'a [u8]) -> Result<&'a [u8], String> {
        Ok(self.open_since(self.version, file)?.1)
    }

    /// The version and the body of a file of this version or an earlier one.
    pub fn open_any_version<'a>(&self, file: &'a [u8]) -> Result<(u32, &'a [u8]), String> {
        self.open_since(1, file)
    }

    fn open_since<'a>(&self, oldest: u32, file: &'a [u8]) -> Result<(u32, &'a [u8]), String> {
        let Self { name, magic, version } = self;
        let Some((header, body)) =
            file.split_first_chunk::<12>().filter(|_| file.starts_with(magic))
        else {
            return Err(format!("it is not a Trilude {name}"));
        };
        let word = |nth: usize| u32::from_le_bytes(header.as_chunks().0[nth]);
        if !(oldest..=*version).contains(&word(1)) {
            Err(format!("the {name} has format version {}; this build reads {version}", word(1)))
        } else if word(2) != crc32fast::hash(body) {
            Err(format!("the {name} is damaged: its checksum is wrong"))
        } else {
            Ok((word(1), body))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cut_or_changed_file_is_refused() {
        let format = Format { name: "test file", magic: *b"TEST", version: 3 };
        let file = format.seal(b"body");
        assert_eq!(format.open(&file), Ok(&b"body"[..]));
        for place in 0..file.len() {
            let mut changed = file.clone();
            changed[place] ^= 1;
            assert!(format.open(&changed).is_err() && format.open(&file[..place]).is_err());
        }
    }
}
