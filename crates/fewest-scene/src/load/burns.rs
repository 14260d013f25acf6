//! The costs that barriers and burnt shapes give to the cells that they touch.

use std::ops::Range;

use fewest::TravelMode;
use fewest::internal::memory::{self, Allocated};
use fewest_io::internal::{Result, Speeds, counted, listed, quoted, refuse, show_number, width_for};
use fewest_io::{Error, Legend, Level, MapInfo, Message, Reporter, Resolver};

use crate::options::Options;
use crate::options::types::{Burn, BurnValue, Shapes};

/// A cost, and how it is travelled.
pub(crate) type Paint = (f64, TravelMode);
/// Takes the row-major indexes of cells in one row, and what they become. A later one wins a cell.
pub(crate) type TakePaint<'a> = &'a mut dyn FnMut(Range<usize>, Paint) -> Allocated<()>;

const WALL: Paint = (f64::INFINITY, TravelMode::Walking);

/// The shapes of a map's options, and what their values mean.
pub(crate) struct Burns<'a> {
    pub info: &'a MapInfo,
    pub options: &'a Options,
    pub speeds: Option<&'a Speeds>,
    pub files: &'a dyn Resolver,
}

impl Burns<'_> {
    pub fn visit(&self, report: Reporter, take: TakePaint) -> Result<()> {
        let legend = self.options.read_legend(self.files)?;
        let barriers = Burn { shapes: self.options.barrier.clone(), value: BurnValue::Number(f64::INFINITY) };
        self.options.burn.iter().chain([&barriers]).try_for_each(|burn| self.visit_one(burn, &legend, report, take))
    }

    fn visit_one(
        &self,
        Burn { shapes, value }: &Burn,
        legend: &Legend,
        report: Reporter,
        take: TakePaint,
    ) -> Result<()> {
        let column = if let BurnValue::Column(column) = value { Some(column.as_str()) } else { None };
        let read = |shapes: &Shapes| match shapes {
            Shapes::File(path) => fewest_io::Shapes::read(path, column, self.files),
            Shapes::GeoJson(text) => fewest_io::Shapes::parse_with("", text.as_bytes(), column, self.files),
        };
        let files = shapes.iter().map(read).collect::<Result<Vec<_>>>()?;
        let mut features = self.paints(&files, value, legend)?;
        // The cheapest comes last, and so wins a cell.
        features.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0));

        let (moves, _, model) = self.info.defaults();
        let (moves, model) = (self.options.moves.as_ref().unwrap_or(&moves), self.options.model.unwrap_or(model));
        let burners = files.iter().map(|file| file.burner(self.info, report)).collect::<Result<Vec<_>>>()?;
        let mut touches_map = vec![false; files.len()];
        for ([file, feature], paint) in features {
            burners[file].burn(feature, width_for(moves, model, paint.0), &mut |run| {
                touches_map[file] = true;
                take(run, paint)
            })?;
        }
        for (file, _) in files.iter().zip(touches_map).filter(|(_, touches_map)| !touches_map) {
            report(Level::Note.about(file.name(), Message::new("none of its shapes touches the map")));
        }
        Ok(())
    }

    /// Each feature, by its file and its index there, and what it makes of its cells.
    fn paints(
        &self,
        files: &[fewest_io::Shapes],
        value: &BurnValue,
        legend: &Legend,
    ) -> Result<Vec<([usize; 2], Paint)>> {
        let count: usize = files.iter().map(fewest_io::Shapes::count_in_file).sum();
        if let BurnValue::Each(values) = value
            && values.len() != count
        {
            refuse!("there are {} to burn, but {}", counted(count, "feature"), counted(values.len(), "value"));
        }
        let (mut paints, mut before) = (Vec::new(), 0);
        for (index, file) in files.iter().enumerate() {
            for (feature, (number, held)) in file.records().enumerate() {
                let of_feature = |class: &str| {
                    self.paint_of(class, legend).map_err(|error| error.about(format_args!("feature {}", number + 1)))
                };
                let paint = match value {
                    BurnValue::Number(number) => self.paint_of_number(*number),
                    BurnValue::Column(_) => of_feature(&held.map(ToString::to_string).unwrap_or_default()),
                    BurnValue::Each(values) => of_feature(&values[before + number]),
                };
                memory::push(&mut paints, ([index, feature], paint.map_err(|error| error.in_file(file.name()))?))?;
            }
            before += file.count_in_file();
        }
        Ok(paints)
    }

    /// One number for a whole file is a cost. But nobody takes whole minutes over a metre, so beside speeds a whole
    /// number is a class.
    fn paint_of_number(&self, number: f64) -> Result<Paint> {
        match self.speeds {
            Some(_) if number.fract() == 0.0 => self.paint_of(&show_number(number), &Legend::default()),
            _ if number >= 0.0 => Ok((number, TravelMode::Walking)),
            _ => refuse!("its cost must be 0 or more, not {number}"),
        }
    }

    fn paint_of(&self, class: &str, legend: &Legend) -> Result<Paint> {
        match (self.speeds, legend.cost_of(class)) {
            _ if ["wall", "inf"].contains(&class) => Ok(WALL),
            (Some(speeds), _) => speeds.travel(class).ok_or_else(|| {
                let known = listed(speeds.rows().map(|(class, ..)| class));
                Error::invalid(format_args!("there is no speed for the class {}, but for {known}", quoted(class)))
            }),
            (None, Some(cost)) if cost >= 0.0 => Ok((cost, TravelMode::Walking)),
            (None, None) if self.options.legend.is_some() => refuse!("the legend has no class {}", quoted(class)),
            (None, _) => refuse!("a cost is a number from 0, or wall, not {}", quoted(class)),
        }
    }
}
