//! Oodle1: LZ77 under an adaptive range coder (docs/gr2.md, section 5).
//!
//! An error completes the sentence "section N ...".

mod model;
mod range;

use super::words;
use model::Model;
use range::RangeDecoder;

const PARAMETER_BYTES: usize = 36;
const MAX_WINDOW: u32 = 262_144;
const LENGTH_CODES: u32 = 65;

/// Decompresses a section. The caller has checked `size` against its limit.
pub fn decompress(
    stored: &[u8],
    [stop0, stop1]: [u32; 2],
    size: u32,
) -> Result<Vec<u8>, &'static str> {
    let parameters: [u32; 9] = words(stored).ok_or("is too short for its Oodle1 parameters")?;
    if stop0 > stop1 || stop1 > size {
        return Err("has its Oodle1 stops out of order");
    }
    let mut decoder = RangeDecoder::new(&stored[PARAMETER_BYTES..]);
    let mut output = vec![0; size as usize];
    for (&block, part) in parameters
        .as_chunks()
        .0
        .iter()
        .zip([0..stop0, stop0..stop1, stop1..size])
    {
        if !part.is_empty() {
            decode_part(
                &mut decoder,
                block,
                &mut output[part.start as usize..part.end as usize],
            )?;
        }
    }
    Ok(output)
}

fn decode_part(
    decoder: &mut RangeDecoder,
    [p0, p1, p2]: [u32; 3],
    output: &mut [u8],
) -> Result<(), &'static str> {
    let (window, alphabet) = (p0 >> 9, p0 & 511);
    if !(1..=256).contains(&alphabet) || window > MAX_WINDOW {
        return Err("has impossible Oodle1 parameters");
    }
    let mut lengths: [Model; LENGTH_CODES as usize] = std::array::from_fn(|code| {
        Model::new(LENGTH_CODES, p2.to_be_bytes()[(code / 16).min(3)].into())
    });
    let mut literals: [Model; 4] = std::array::from_fn(|_| Model::new(alphabet, p1 & 511));
    let mut distances = Distances::new(window, (p1 >> 19) + 1);

    let (mut produced, mut code) = (0, 0);
    while produced < output.len() {
        code = lengths[code].read(decoder, LENGTH_CODES)? as usize;
        let length = match code {
            0 => {
                output[produced] = literals[produced % 4].read(decoder, alphabet)? as u8;
                produced += 1;
                continue;
            }
            1..=60 => code + 1,
            _ => [128, 192, 256, 512][code - 61],
        };
        let distance = distances.read(decoder, produced as u32)? as usize;
        let source = produced
            .checked_sub(distance)
            .ok_or("copies from before the start of its data")?;
        let span = output
            .get_mut(source..produced + length)
            .ok_or("copies past the end of its data")?;
        // Byte by byte, since a copy may read what it has just written.
        for index in distance..span.len() {
            span[index] = span[index - distance];
        }
        produced += length;
    }
    Ok(())
}

/// The models of how far back a copy starts.
struct Distances {
    window: u32,
    low_alphabet: u32,
    low: Model,
    high: Model,
    /// One for each high value. Those in use grow with the output, so a short part sets up few.
    middles: Vec<Model>,
}

impl Distances {
    fn new(window: u32, high_capacity: u32) -> Self {
        let low_alphabet = (window + 1).min(4);
        let low = Model::new(low_alphabet, low_alphabet);
        Self {
            window,
            low_alphabet,
            low,
            high: Model::new(window / 1024 + 1, high_capacity),
            middles: Vec::new(),
        }
    }

    #[inline(always)]
    fn read(&mut self, decoder: &mut RangeDecoder, produced: u32) -> Result<u32, &'static str> {
        let middle_values = |reach: u32| (reach / 4 + 1).min(256);
        let reach = self.window.min(produced);
        let low = self.low.read(decoder, self.low_alphabet)?;
        let high = self.high.read(decoder, reach / 1024 + 1)?;
        if self.middles.len() <= high as usize {
            let alphabet = middle_values(self.window);
            self.middles
                .resize(high as usize + 1, Model::new(alphabet, alphabet));
        }
        let middle = self.middles[high as usize].read(decoder, middle_values(reach))?;
        Ok(high * 1024 + middle * 4 + low + 1)
    }
}
