//! Real clips, which are game data and so lie outside the repository.

use std::path::PathBuf;

use m2parity_engine::resource::gr2::{self, Gr2Error};

#[test]
#[ignore = "needs game data: set M2PARITY_CLIPS to a folder with a travel.tsv (docs/gr2.md)"]
fn real_clips_are_as_listed() {
    let folder = PathBuf::from(std::env::var_os("M2PARITY_CLIPS").expect("set M2PARITY_CLIPS"));
    let list = std::fs::read_to_string(folder.join("travel.tsv")).unwrap();
    let mut compared = 0;
    for line in list.lines() {
        let (path, expected) = line
            .split_once('\t')
            .expect("a path, a length and a travel");
        let expected: Vec<u32> = expected
            .split_whitespace()
            .filter(|&field| field != "none")
            .map(|number| number.parse::<f32>().unwrap().to_bits())
            .collect();
        match gr2::clip(&std::fs::read(folder.join(path)).unwrap()) {
            Err(error @ Gr2Error::Compression { id: 3 | 4, .. }) => println!("{path}: {error}"),
            read => {
                let clip = read.expect(path).expect(path);
                let mut numbers = vec![clip.length];
                numbers.extend(clip.travel.into_iter().flat_map(<[f32; 3]>::from));
                let bits: Vec<u32> = numbers.into_iter().map(f32::to_bits).collect();
                assert_eq!(bits, expected, "{path}");
                compared += 1;
            }
        }
    }
    println!("{compared} clips match");
    assert!(compared > 0);
}
