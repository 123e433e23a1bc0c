//! A cube decision.

/// What each cube action is worth to the side that may double.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CubeEquities {
    pub no_double: f32,
    pub double_take: f32,
    pub double_pass: f32,
    /// `None` where beavers are not allowed.
    pub double_beaver: Option<f32>,
}

impl CubeEquities {
    /// The equity of a double, once the opponent has answered it well.
    #[inline]
    pub fn doubled(&self) -> f32 {
        self.double_take.min(self.double_pass).min(self.double_beaver.unwrap_or(f32::MAX))
    }

    /// A tie is a double: it arises where waiting can gain nothing.
    pub fn is_double(&self) -> bool {
        self.doubled() >= self.no_double
    }

    pub fn is_take(&self) -> bool {
        self.double_take < self.double_pass
    }

    pub fn is_beaver(&self) -> bool {
        self.double_beaver.is_some_and(|beaver| beaver < self.double_take)
    }

    /// Both sides' right action, in the usual words.
    pub fn action(&self) -> &'static str {
        match (self.is_double(), self.is_take(), self.is_beaver()) {
            (true, _, true) => "double, beaver",
            (true, true, _) => "double, take",
            (true, false, _) => "double, pass",
            (false, _, true) => "no double, beaver",
            (false, true, _) if self.no_double > self.double_pass => "too good, take",
            (false, true, _) => "no double, take",
            (false, false, _) => "too good, pass",
        }
    }
}
