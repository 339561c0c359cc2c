//! The range decoder (docs/gr2.md, section 5.1).

/// `code < range <= 2^31` holds whatever the input, so nothing here overflows.
pub struct RangeDecoder<'a> {
    /// Starts at the byte whose lowest bit is still unread.
    input: &'a [u8],
    code: u32,
    range: u32,
}

impl<'a> RangeDecoder<'a> {
    pub fn new(input: &'a [u8]) -> Self {
        Self {
            input,
            code: input.first().map_or(0, |&byte| u32::from(byte >> 1)),
            range: 128,
        }
    }

    /// Reads a slice of `0..n`. Given a point, `pick` returns a result and the ends of the slice
    /// around the point.
    #[inline(always)]
    pub fn read<T>(&mut self, n: u32, pick: impl FnOnce(u32) -> (T, u32, u32)) -> T {
        while self.range <= 0x80_0000 {
            self.range <<= 8;
            self.code = self.code << 8 | u32::from(self.feed());
        }
        let unit = self.range / n;
        let (result, lo, hi) = pick((self.code / unit).min(n - 1));
        self.code -= lo * unit;
        self.range = if hi < n { hi * unit } else { self.range } - lo * unit;
        result
    }

    #[inline(always)]
    pub fn uniform(&mut self, n: u32) -> u32 {
        self.read(n, |point| (point, point, point + 1))
    }

    #[inline(always)]
    fn feed(&mut self) -> u8 {
        let Some((byte, rest)) = self.input.split_first() else {
            return 0;
        };
        self.input = rest;
        byte << 7 | rest.first().map_or(0, |next| next >> 1)
    }
}
