//! Tells the managers apart, since Yixin-Board gives some words another meaning and no build of it
//! says what it is.

use trilude_protocols::gomocup::{Command, Info};

/// The signs that the manager has given of itself.
#[derive(Debug, Default)]
pub struct Manager {
    /// Yixin-Board has opened with `yxshowinfo` since late 2015.
    shows_info: bool,
    /// `START 15 15`, from the original since 2015 and from dhbloo's fork until 2025.
    gives_both_sides: bool,
    /// Earlier builds set `caution_factor`, and send `start` in small letters.
    sets_caution: bool,
    starts_in_small_letters: bool,
    /// Only the fork asks for the analysis table, sets `database_readonly`, or sends
    /// `yxquerydatabaseallt`.
    is_fork: bool,
    uses_extensions: bool,
}

impl Manager {
    /// Notes a line, and the commands that it completed.
    pub fn hear<'a>(&mut self, line: &str, commands: impl Iterator<Item = &'a Command>) {
        self.is_fork |= line.starts_with("yxquerydatabaseallt");
        self.starts_in_small_letters |= line.starts_with("start ");
        commands.for_each(|command| self.note(command));
    }

    fn note(&mut self, command: &Command) {
        match command {
            Command::ShowInfo => self.shows_info = true,
            Command::YixinStart { .. } => self.gives_both_sides = true,
            Command::Info(Info::ShowDetail(2..)) => self.is_fork = true,
            Command::Info(Info::Other { key, .. }) => {
                self.sets_caution |= key == "caution_factor";
                self.is_fork |= key == "database_readonly";
            }
            Command::SetBoard(_) | Command::ShowForbid => self.uses_extensions = true,
            _ => {}
        }
    }

    /// Whether it is Yixin-Board, of any build.
    pub fn is_yixin(&self) -> bool {
        self.shows_info
            || self.gives_both_sides
            || self.sets_caution && self.starts_in_small_letters
    }

    /// Whether rule 2 is renju, as in the Yixin protocol, and not Gomocup's continuous game.
    pub fn calls_renju_2(&self) -> bool {
        self.is_yixin() || self.sets_caution || self.uses_extensions
    }

    /// The nodes that one unit of `max_node` stands for. The original Yixin-Board counts thousands.
    pub fn node_unit(&self) -> u64 {
        let may_be_original = self.gives_both_sides || self.is_yixin() && !self.shows_info;
        if may_be_original && !self.is_fork { 1000 } else { 1 }
    }
}
