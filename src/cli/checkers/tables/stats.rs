//! `trilude checkers tables stats`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use bytesize::ByteSize;
use serde_json::json;

use crate::cli::{Answer, Globals};
use trilude_checkers::endgame::{Kind, Slice, SliceFile, Tally, slices_in};

pub fn run(folder: &Path, globals: &Globals) -> Result<()> {
    let slices = built_slices(folder)?;
    let for_people = |text| match globals.json {
        true => Ok(()),
        false => globals.print(&Answer { text, json: json!(null) }),
    };
    for_people(row(
        "slice",
        "to move",
        ["positions", "wins", "draws", "losses", "MTC"],
        "longest",
    ))?;
    let mut totals = BTreeMap::<_, [u64; 5]>::new();
    let (mut bytes, mut faults) = ([0; 2], 0);
    for slice in slices {
        let opened = SliceFile::open(folder, slice, Kind::Wdl);
        let Ok(file) = opened.inspect_err(|error| notice!("error: {error}")) else {
            faults += 1;
            continue;
        };
        let sizes =
            Kind::BOTH.map(|kind| kind.path(folder, slice).metadata().map_or(0, |file| file.len()));
        bytes = [bytes[0] + sizes[0], bytes[1] + sizes[1]];
        for tally in &file.summary.tallies {
            globals.print(&answer(&slice.to_string(), tally, sizes)?)?;
            let [own, opp] = [tally.own_men + tally.own_kings, tally.opp_men + tally.opp_kings];
            let total = totals.entry((own + opp, own, opp)).or_default();
            let figures = figures(tally);
            (0..4).for_each(|nth| total[nth] += figures[nth]);
            total[4] = total[4].max(figures[4]);
        }
    }
    for ((_, own, opp), total) in totals {
        for_people(row(&format!("all {own} v {opp}"), &own.to_string(), total, ""))?;
    }
    for_people(format!("WDL files: {}; MTC files: {}", ByteSize(bytes[0]), ByteSize(bytes[1])))?;
    ensure!(faults == 0, "{faults} of the slices could not be read");
    Ok(())
}

fn figures(tally: &Tally) -> [u64; 5] {
    [tally.positions(), tally.wins, tally.draws, tally.losses, tally.longest_mtc.into()]
}

fn answer(slice: &str, tally: &Tally, [wdl_bytes, mtc_bytes]: [u64; 2]) -> Result<Answer> {
    let mover = format!("{}m{}k", tally.own_men, tally.own_kings);
    let text = row(slice, &mover, figures(tally), tally.longest.as_deref().unwrap_or(""));
    let mut json = serde_json::to_value(tally)?;
    json["slice"] = slice.into();
    json["positions"] = tally.positions().into();
    json["wdl_bytes"] = wdl_bytes.into();
    json["mtc_bytes"] = mtc_bytes.into();
    Ok(Answer { text, json })
}

fn row(slice: &str, mover: &str, figures: [impl std::fmt::Display; 5], longest: &str) -> String {
    let [positions, wins, draws, losses, mtc] = figures;
    format!(
        "{slice:<14}{mover:<8}{positions:>13}{wins:>13}{draws:>13}{losses:>13}{mtc:>5}  {longest}"
    )
}

/// The slices in `folder`, of which there must be some.
pub fn built_slices(folder: &Path) -> Result<Vec<Slice>> {
    let slices = slices_in(folder);
    let advice = "`trilude checkers tables build --pieces 6` makes some";
    ensure!(!slices.is_empty(), "there are no tables in {}: {advice}", folder.display());
    Ok(slices)
}
