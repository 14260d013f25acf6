//! ROS map_server: a YAML file that names a picture, and says how its greys become occupancy.

use fewest::Shape;
use yaml_rust2::{Yaml, YamlLoader};

use super::{Format, Source, picture};
use crate::error::message::quoted;
use crate::error::{Error, Position, Result, fail, refuse};
use crate::geo::system::System;
use crate::raster::legend::lookup::integer_span;
use crate::raster::legend::{Meaning, WALL};
use crate::text::{filled_lines, is_space, position_of, trim};
use crate::{Georeference, Raster};

const MOST_BYTES: usize = 1 << 16;
/// The occupancy of a wall, in percent.
const OCCUPIED: u32 = 100;
/// What map_saver writes for an unknown cell, and for a free one.
const UNKNOWN_GREY: u8 = 205;
const FREE_GREY: u8 = 254;

fn line_of<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    filled_lines(text)
        .take(200)
        .map(trim)
        .find(|line| line.split_once(':').is_some_and(|(name, _)| trim(name).trim_matches(['"', '\'']) == key))
}

pub(super) fn recognises(text: &str) -> bool {
    line_of(text, "image").or(line_of(text, "resolution")).is_some()
}

fn number(value: &Yaml) -> Option<f64> {
    let number = value.as_f64().or(value.as_i64().map(|integer| integer as f64)).or(value.as_bool().map(f64::from));
    number.or_else(|| value.as_str()?.parse().ok()).filter(|number| number.is_finite())
}

fn parse(text: &str) -> Result<Yaml> {
    if text.len() > MOST_BYTES
        || text.matches(['[', '{']).count() > 64
        || text.lines().any(|line| line.matches(['-', '?']).count() > 200)
    {
        fail!("the file is too long or too deep to be the YAML of a map");
    } else if text.matches('&').count() > 2 && text.contains('*') {
        fail!("YAML aliases are not supported");
    }
    let load = |tidy: fn(&str) -> &str| {
        let lines: Vec<String> = text.lines().map(|line| tidy(line).replace(is_space, " ")).collect();
        YamlLoader::load_from_str(&lines.join("\n"))
    };
    if let Some(keys) = load(str::trim_end).iter().flatten().find_map(keys_of_the_map) {
        return Ok(keys.clone());
    }
    // A paste may have indented the lines in any way.
    let documents = load(trim).map_err(|error| {
        Error::new(error.info()).at(Position { line: error.marker().line(), column: error.marker().col() + 1 })
    })?;
    Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
}

/// The outermost block that names a picture.
fn keys_of_the_map(yaml: &Yaml) -> Option<&Yaml> {
    if yaml["image"].as_str().is_some() { Some(yaml) } else { yaml.as_hash()?.values().find_map(keys_of_the_map) }
}

/// The YAML's keys, and the text, for the positions of errors.
struct Keys<'a> {
    yaml: Yaml,
    text: &'a str,
}

impl Keys<'_> {
    fn wrong(&self, key: &str, kind: &str) -> Error {
        match line_of(self.text, key) {
            Some(line) => Error::new(format_args!("{key} must be {kind}")).at(position_of(self.text, line)),
            None => Error::new(format_args!("the key {key} is missing")),
        }
    }

    fn has(&self, key: &str) -> bool {
        !self.yaml[key].is_badvalue()
    }

    fn share(&self, key: &str) -> Result<f64> {
        number(&self.yaml[key])
            .filter(|share| (0.0..=1.0).contains(share))
            .ok_or_else(|| self.wrong(key, "from 0 to 1"))
    }

    fn image(&self) -> Result<&str> {
        self.yaml["image"].as_str().ok_or_else(|| self.wrong("image", "the name of a picture"))
    }

    fn pose(&self) -> Result<Pose> {
        let resolution = number(&self.yaml["resolution"]).filter(|&size| size > 0.0);
        let resolution = resolution.ok_or_else(|| self.wrong("resolution", "a number above 0"))?;
        let origin: Option<Vec<f64>> =
            self.yaml["origin"].as_vec().and_then(|terms| terms.iter().map(number).collect());
        match origin.as_deref() {
            Some(&[x, y, yaw]) => Ok(Pose { x, y, yaw, resolution }),
            _ => Err(self.wrong("origin", "[x, y, yaw]")),
        }
    }

    fn mode(&self) -> Result<Mode> {
        let name = if self.has("mode") { self.yaml["mode"].as_str().unwrap_or_default() } else { "trinary" };
        match name.to_lowercase().as_str() {
            "trinary" => self.thresholds().map(Mode::Trinary),
            "scale" => self.thresholds().map(Mode::Scale),
            "raw" => Ok(Mode::Raw),
            _ => Err(self.wrong("mode", "trinary, scale or raw")),
        }
    }

    fn thresholds(&self) -> Result<Thresholds> {
        let negate = self.has("negate") && self.share("negate")? > 0.0;
        let free = self.share("free_thresh")?;
        let occupied = self.share("occupied_thresh")?;
        if free > occupied {
            return Err(self.wrong("free_thresh", "at most occupied_thresh"));
        }
        Ok(Thresholds { negate, free: free as f32, occupied: occupied as f32 })
    }
}

/// Where the picture's lower left corner lies, and the size of a pixel.
struct Pose {
    x: f64,
    y: f64,
    yaw: f64,
    resolution: f64,
}

impl Pose {
    fn georeference(&self, shape: Shape) -> Result<Georeference> {
        let sin = self.yaw.sin() * self.resolution;
        let cos = self.yaw.cos() * self.resolution;
        // Rows run down from the top.
        let rows = shape.rows() as f64;
        let transform = [self.x - rows * sin, cos, sin, self.y + rows * cos, sin, -cos];
        let mut world = Georeference::new(shape, transform, System::default())?;
        world.spacing = [self.resolution; 2];
        Ok(world)
    }
}

/// The thresholds of occupancy, in singles, as nav2 compares them.
#[derive(Clone, Copy)]
struct Thresholds {
    negate: bool,
    free: f32,
    occupied: f32,
}

#[derive(Clone, Copy)]
enum Mode {
    Trinary(Thresholds),
    Scale(Thresholds),
    Raw,
}

impl Mode {
    /// A pixel's occupancy in percent; `None` if it is unknown.
    fn occupancy(self, [red, green, blue, opacity]: [u8; 4]) -> Option<u32> {
        let grey = picture::luma([red, green, blue].map(f64::from)) as f32;
        let (Self::Trinary(thresholds) | Self::Scale(thresholds)) = self else {
            return Some(grey as u32).filter(|&percent| percent <= OCCUPIED);
        };
        let Thresholds { negate, free, occupied } = thresholds;
        let chance = if negate { grey / 255.0 } else { 1.0 - grey / 255.0 };
        match self {
            _ if opacity < u8::MAX => None,
            _ if chance <= free => Some(0),
            _ if chance >= occupied => Some(OCCUPIED),
            Self::Scale(_) => Some(((chance - free) / (occupied - free) * 100.0).round() as u32),
            _ => None,
        }
    }
}

pub(super) fn read(source: Source, text: &str) -> Result<Raster> {
    let keys = Keys { yaml: parse(text)?, text };
    let image = source.path.with_file_name(keys.image()?);
    let pose = keys.pose()?;
    let mode = keys.mode()?;
    let mut legend = source.options.legend.lookup(|name| match integer_span(name) {
        Some(percents) if *percents.end() <= OCCUPIED => Ok(percents),
        _ => refuse!("the legend of a ROS map names occupancies from 0 to 100, not {}", quoted(name)),
    })?;

    let bytes = source.resolver.read(&image)?;
    let (shape, pixels) = picture::decode(&bytes).map_err(|error| error.in_file(image.display()))?;
    // map_saver's own default threshold would make its unknown cells free.
    let is_saved_map =
        matches!(mode, Mode::Trinary(Thresholds { negate: false, .. })) && picture::has_grey(&pixels, FREE_GREY);
    let values = picture::classify(&pixels, |pixel| {
        let is_unknown = is_saved_map && pixel[..3] == [UNKNOWN_GREY; 3];
        let occupancy = mode.occupancy(pixel).filter(|&percent| !(is_unknown && percent == 0));
        let Some(percent) = occupancy.or(source.options.unknown_is_free.then_some(0)) else { return WALL };
        let usual = if percent == OCCUPIED { WALL } else { Meaning::Cost(f64::from(100 + percent) / 100.0) };
        legend.find(|percents| percents.contains(&percent)).unwrap_or(usual)
    })?;
    let mut raster = Raster::new(Format::Ros, shape, values);
    raster.info.georeference = Some(pose.georeference(shape)?);
    raster.info.warnings.extend(legend.unmatched_warning());
    Ok(raster)
}
