//! The modules that are built into the client.

use strum::{Display, EnumIter, EnumString, IntoEnumIterator};

use super::{Builtin, among};
use crate::resource::script::run::value::Value;
use crate::resource::script::run::{Arguments, Flow, Machine, Stop};
use crate::resource::script::syntax::Symbol;
use crate::resource::script::{Call, Registration};
use crate::{Mode, Motion};

/// Python's own modules. Taking their results as 0 would be a guess, so they are unknown.
const STANDARD_MODULES: &str = "ast base64 binascii bisect cPickle cStringIO codecs collections ConfigParser copy csv \
    datetime enum functools glob hashlib imp importlib inspect io itertools json marshal math operator os pickle \
    platform random re shutil string StringIO struct sys time traceback types typing weakref zlib";

/// The functions of `chrmgr` that have an effect.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Display, EnumIter, EnumString)]
pub enum Registrar {
    CreateRace,
    SelectRace,
    SetPathName,
    LoadRaceData,
    LoadLocalRaceData,
    RegisterMotionMode,
    RegisterMotionData,
    RegisterCacheMotionData,
    SetMotionRandomWeight,
    RegisterNormalAttack,
    ReserveComboAttack,
    ReserveComboAttackNew,
    RegisterComboAttack,
    RegisterComboAttackNew,
}

impl Registrar {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }
}

/// The modules that mean something to us.
pub fn is_known_module(name: &str) -> bool {
    among("app chr chrmgr skill", name)
}

/// Never read from the folder. The locale modules are there, but only report on the running client.
pub fn is_always_built_in(name: &str) -> bool {
    is_known_module(name) || among("locale localeinfo", name.to_ascii_lowercase())
}

/// The value of a `chr.MOTION_` constant, given the rest of its name.
fn motion_constant(name: &str) -> Option<u16> {
    match name.strip_prefix("MODE_") {
        Some(mode) => Mode::from_name(mode).map(|mode| mode.0),
        None if name == "SKILL" => Some(Motion::skill(0).0),
        None => Motion::from_name(name).map(|motion| motion.0),
    }
}

impl Machine<'_> {
    /// What `--define` says that `module.name` is.
    pub fn defined(&mut self, module: Symbol, name: Symbol) -> Option<Value> {
        if self.defines.is_empty() {
            return None;
        }
        let path = format!("{}.{}", self.symbols.text(module), self.symbols.text(name));
        let number = *self
            .defines
            .get(&path)
            .or_else(|| self.defines.get(&format!("{path}()")))?;
        Some(Value::Stub(self.symbols.intern(path), number))
    }

    pub fn client_attribute(&mut self, owner: Symbol, name: Symbol) -> Value {
        if let Some(&value) = self.client_attributes.get(&(owner, name)) {
            return value;
        }
        let value = self
            .defined(owner, name)
            .unwrap_or_else(|| self.stock_attribute(owner, name));
        // An unknown carries the line that it arose on, so each use gets its own.
        if !matches!(value, Value::Unknown(_)) {
            self.client_attributes.insert((owner, name), value);
        }
        value
    }

    fn stock_attribute(&mut self, owner: Symbol, name: Symbol) -> Value {
        let (owner, name) = (self.symbols.text(owner), self.symbols.text(name));
        let path = format!("{owner}.{name}");
        match (owner.as_str(), name.as_str()) {
            ("chrmgr", _) if let Ok(registrar) = name.parse() => Value::Registrar(registrar),
            ("chr", _) if let Some(constant) = name.strip_prefix("MOTION_") => {
                match motion_constant(constant) {
                    Some(number) => Value::Int(number.into()),
                    None => Value::Unknown(self.unknown(format!(
                        "40250 has no `{path}`; give its number with --define {path}=N"
                    ))),
                }
            }
            ("skill", "SKILL_EFFECT_COUNT") => Value::Int(4),
            ("skill", "SKILL_GRADE_COUNT") => Value::Int(3),
            ("skill", "SKILL_GRADEGAP") => Value::Int(25),
            ("collections", "OrderedDict") => Value::Builtin(Builtin::Dict),
            ("functools", "partial") => Value::Builtin(Builtin::Partial),
            ("functools", "reduce") => Value::Builtin(Builtin::Reduce),
            ("importlib", "import_module") => Value::Builtin(Builtin::Import),
            _ if among(STANDARD_MODULES, &owner) => Value::Unknown(self.unknown(format!(
                "`{path}` cannot be evaluated; write the value out instead"
            ))),
            // A loop can make the path ever longer.
            _ => Value::Stub(
                self.symbols.intern(&path[..path.floor_char_boundary(200)]),
                0,
            ),
        }
    }

    pub fn call_stub(&mut self, name: Symbol, number: i64) -> Value {
        let name = self.symbols.text(name);
        Value::Stub(
            self.symbols
                .intern(format!("{}()", name.trim_end_matches("()"))),
            number,
        )
    }

    pub fn registrars_of(&self, object: Value) -> Vec<Value> {
        match object {
            Value::Stub(name, _) if *self.symbols.bytes(name) == *b"chrmgr" => {
                Registrar::all().map(Value::Registrar).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Records that a decision rests on `value`, if that is a flag which was taken as 0.
    pub fn note_tested(&mut self, value: Value) {
        if let Value::Stub(name, 0) = value {
            self.note_assumed(self.symbols.text(name));
        }
    }

    pub fn note_assumed(&mut self, flag: String) {
        if !self.defines.contains_key(&flag)
            && !self.defines.contains_key(flag.trim_end_matches("()"))
        {
            self.output.assumed_false.insert(flag);
        }
    }

    pub fn register(&mut self, registrar: Registrar, arguments: &Arguments) -> Flow {
        let call = match self.doubt() {
            Some(cause) => Err(Stop::Unknown(cause)),
            None if self.in_generator() => {
                Err(self.fatal("a generator registers, so the order is unclear; use a plain loop"))
            }
            None => self.read_call(registrar, arguments),
        };
        let file = self.files[self.place.file].clone();
        match call {
            Ok(call) => self.output.calls.push(Registration {
                file,
                line: self.place.line,
                call,
            }),
            Err(Stop::Unknown(cause)) => {
                return Err(self.needed(
                    cause,
                    &format!("chrmgr.{registrar} at {file}:{}", self.place.line),
                ));
            }
            Err(Stop::Raise(raised)) => {
                return Err(self.needed(raised.cause, &format!("chrmgr.{registrar}")));
            }
            Err(stop) => return Err(stop),
        }
        Ok(Value::Int(0))
    }

    fn read_call(&mut self, registrar: Registrar, arguments: &Arguments) -> Flow<Call> {
        use Registrar as R;
        if !arguments.keywords.is_empty() {
            return Err(self.fatal(format!(
                "chrmgr.{registrar} takes no keyword arguments; pass them in order"
            )));
        }
        let argument = |this: &mut Self, index: usize| {
            let value = arguments.positional.get(index).copied().or(arguments.rest);
            value.ok_or_else(|| {
                this.fatal(format!(
                    "chrmgr.{registrar} lacks argument {}; add it",
                    index + 1
                ))
            })
        };
        let int = |this: &mut Self, index| match argument(this, index)? {
            Value::Float(number) => Ok(number.0 as i64),
            value => this.int(value),
        };
        let text = |this: &mut Self, index| {
            let text = argument(this, index).and_then(|value| this.symbol(value))?;
            this.read(text).map(|_| this.symbols.text(text))
        };
        Ok(match registrar {
            R::CreateRace => Call::CreateRace(int(self, 0)?),
            R::SelectRace => Call::SelectRace(int(self, 0)?),
            R::SetPathName => Call::SetPathName(text(self, 0)?),
            R::LoadRaceData => Call::LoadRaceData(text(self, 0)?),
            R::LoadLocalRaceData => Call::LoadLocalRaceData(text(self, 0)?),
            R::RegisterMotionMode => Call::RegisterMotionMode(int(self, 0)?),
            R::RegisterMotionData | R::RegisterCacheMotionData => Call::RegisterMotionData {
                mode: int(self, 0)?,
                motion: int(self, 1)?,
                file: text(self, 2)?,
                weight: (arguments.positional.len() > 3 || arguments.rest.is_some())
                    .then(|| int(self, 3))
                    .transpose()?,
            },
            R::SetMotionRandomWeight => Call::SetMotionRandomWeight {
                mode: int(self, 0)?,
                motion: int(self, 1)?,
                variant: int(self, 2)?,
                weight: int(self, 3)?,
            },
            R::RegisterNormalAttack => Call::RegisterNormalAttack {
                mode: int(self, 0)?,
                motion: int(self, 1)?,
            },
            R::ReserveComboAttack => Call::ReserveComboAttack {
                mode: int(self, 0)?,
                combo_type: 0,
                count: int(self, 1)?,
            },
            R::ReserveComboAttackNew => Call::ReserveComboAttack {
                mode: int(self, 0)?,
                combo_type: int(self, 1)?,
                count: int(self, 2)?,
            },
            R::RegisterComboAttack => Call::RegisterComboAttack {
                mode: int(self, 0)?,
                combo_type: 0,
                index: int(self, 1)?,
                motion: int(self, 2)?,
            },
            R::RegisterComboAttackNew => Call::RegisterComboAttack {
                mode: int(self, 0)?,
                combo_type: int(self, 1)?,
                index: int(self, 2)?,
                motion: int(self, 3)?,
            },
        })
    }
}
