//! The numbers that shape a search, declared once so that a tuner can list and set them.

use crate::{Engine, Error};

/// One tunable number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Param {
    pub name: &'static str,
    pub default: i32,
    pub min: i32,
    pub max: i32,
    /// How far a tuner moves it to see a difference in play.
    pub step: f32,
}

impl Param {
    /// Without a `step` it moves by an eighth of its range, and at least by one.
    pub const fn new(name: &'static str, [default, min, max]: [i32; 3], step: Option<i32>) -> Self {
        assert!(min <= default && default <= max);
        let step = match step {
            Some(step) => step as f32,
            None => ((max - min) as f32 / 8.0).max(1.0),
        };
        Self { name, default, min, max, step }
    }

    /// Refuses `values` unless there is one for each of `params`, within its range.
    pub fn check(params: &[Self], values: &[i32]) -> Result<(), Error> {
        if values.len() != params.len() {
            let why = format!("this engine has {} parameters", params.len());
            return Err(Error::setting(&format!("{} values", values.len()), why));
        }
        for (Self { name, min, max, .. }, value) in params.iter().zip(values) {
            if !(min..=max).contains(&value) {
                let why = format!("{name} takes a whole number from {min} to {max}");
                return Err(Error::setting(&value.to_string(), why));
            }
        }
        Ok(())
    }
}

/// An engine whose search has tunable numbers.
pub trait Tunable: Engine {
    /// Stored tuning runs go by this order, so new numbers come last.
    const PARAMS: &'static [Param];

    /// Gives each of [`Self::PARAMS`] its value. Refused values change nothing.
    fn tune(&mut self, values: &[i32]) -> Result<(), Error>;
}

/// Declares a struct with an `i32` for each line `name = default, min, max;`, where a step may
/// follow `max`. Its `ALL` and `from_values` are what [`Tunable`] needs.
#[doc(hidden)]
#[macro_export]
macro_rules! params {
    (
        $(#[$struct_doc:meta])*
        $visibility:vis struct $params:ident {
            $($(#[$doc:meta])* $name:ident = $default:expr, $min:expr, $max:expr $(, $step:expr)?;)*
        }
    ) => {
        $(#[$struct_doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility struct $params {
            $($(#[$doc])* pub $name: i32,)*
        }

        impl Default for $params {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl $params {
            pub const ALL: &[$crate::search::Param] = &[$($crate::search::Param::new(
                stringify!($name),
                [$default, $min, $max],
                $crate::params!(@step $($step)?),
            ),)*];

            /// `values` come in the order of [`Self::ALL`].
            pub fn from_values(values: &[i32]) -> Result<Self, $crate::Error> {
                $crate::search::Param::check(Self::ALL, values)?;
                let &[$($name),*] = values else { unreachable!("the count is checked") };
                Ok(Self { $($name,)* })
            }
        }
    };
    (@step) => { None };
    (@step $step:expr) => { Some($step) };
}

#[cfg(test)]
mod tests {
    params! {
        struct Sample {
            margin = 30, 0, 80;
            depth = 3, 1, 4;
            bonus = 0, -50, 50, 7;
        }
    }

    #[test]
    fn declared_numbers_are_listed_and_set_in_order() {
        let listed: Vec<_> = Sample::ALL.iter().map(|p| (p.name, p.default, p.step)).collect();
        assert_eq!(listed, [("margin", 30, 10.0), ("depth", 3, 1.0), ("bonus", 0, 7.0)]);
        assert_eq!(Sample::from_values(&[30, 3, 0]).unwrap(), Sample::default());
        let set = Sample::from_values(&[80, 1, -50]).unwrap();
        assert_eq!(set, Sample { margin: 80, depth: 1, bonus: -50 });
    }

    #[test]
    fn a_value_out_of_range_or_a_wrong_count_is_refused() {
        let refusal = |values| Sample::from_values(values).unwrap_err().to_string();
        assert!(refusal(&[30, 5, 0]).contains("depth takes a whole number from 1 to 4"));
        assert!(refusal(&[30, 3]).contains("has 3 parameters"));
    }
}
