//! What the names of a player's folders and files usually mean.

use m2parity_engine::{Mode, Motion};

/// The folder and the model of races 0 onward.
pub const RACES: [(&str, &str); 9] = [
    ("pc/warrior", "warrior_m"),
    ("pc/assassin", "assassin_w"),
    ("pc/sura", "sura_m"),
    ("pc/shaman", "shaman_w"),
    ("pc2/warrior", "warrior_w"),
    ("pc2/assassin", "assassin_m"),
    ("pc2/sura", "sura_w"),
    ("pc2/shaman", "shaman_m"),
    ("pc3/wolfman", "wolfman_m"),
];

/// The numbers of the combo attacks in the chains after the first.
const LONGER_COMBOS: [&[u16]; 2] = [&[1, 2, 3, 5, 7], &[1, 2, 3, 5, 6, 4]];

pub fn mode_of(folder: &str) -> Option<Mode> {
    match folder {
        "" | "action" | "intro" | "skill" => Some(Mode::GENERAL),
        "wedding" => Mode::from_name("WEDDING_DRESS"),
        _ => Mode::from_name(&folder.to_ascii_uppercase()),
    }
}

/// The slots that a file usually goes into. None if its name does not say.
pub fn motions_of(folder: &str, file: &str) -> Vec<Motion> {
    let upper = file.to_ascii_uppercase();
    let name = match (folder, file) {
        ("skill", _) => return Vec::new(),
        ("intro", _) => &format!("INTRO_{upper}"),
        (_, "slap_hit" | "slap_hurt") => {
            let partners = ["WARRIOR", "ASSASSIN", "SURA", "SHAMAN"].iter();
            let with = |partner| Motion::from_name(&format!("{upper}_WITH_{partner}"));
            return partners.filter_map(with).collect();
        }
        (_, "wait_1" | "wait_2") => "WAIT",
        (_, "damage_1") => "DAMAGE",
        (_, "damage_2" | "damage_3") => "DAMAGE_BACK",
        (_, "back_damage_flying") => "DAMAGE_FLYING_BACK",
        (_, "falling_stand") => "STAND_UP",
        (_, "back_falling_stand") => "STAND_UP_BACK",
        (_, "attack" | "attack_1") => "COMBO_ATTACK_1",
        (_, "throw") => "FISHING_THROW",
        (_, "fishing_cancel") => "FISHING_STOP",
        _ if let Some(number) = file.strip_prefix("combo_") => {
            &format!("COMBO_ATTACK_{}", number.trim_start_matches('0'))
        }
        _ => &upper,
    };
    Motion::from_name(name).into_iter().collect()
}

pub fn weights(motion: Motion, variants: usize) -> Vec<usize> {
    match (motion, variants) {
        (Motion::WAIT, 2) => vec![70, 30],
        (Motion::WAIT, 3) => vec![90, 9, 1],
        _ => vec![100 / variants; variants],
    }
}

/// The steps of each combo type, given which motions a mode has.
pub fn combos(has: impl Fn(Motion) -> bool) -> Vec<Vec<Motion>> {
    let first = Vec::from_iter((1..=4).map(Motion::combo_attack).take_while(|&it| has(it)));
    if first.is_empty() {
        return Vec::new();
    }
    let mut combos = vec![first];
    for numbers in LONGER_COMBOS {
        let steps = Vec::from_iter(numbers.iter().copied().map(Motion::combo_attack));
        if !steps.iter().all(|&step| has(step)) {
            break;
        }
        combos.push(steps);
    }
    combos
}
