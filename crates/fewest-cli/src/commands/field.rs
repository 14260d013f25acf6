//! `fewest field`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use fewest_io::internal::write_whole;
use fewest_scene::{Features, FieldPart, Place, Source};

use crate::Outcome;
use crate::encoding::Encoding;
use crate::flags::Flags;
use crate::output::{print_distances, print_with, show_notice};
use crate::progress::Bar;

#[derive(clap::Args)]
pub struct FieldCommand {
    /// The map, or - for standard input
    map: PathBuf,
    /// Write the distances here: .csv, .npy, .tif, .asc or .png; or the isochrones: .gpkg or .geojson. Repeat for more
    /// [default: print them]
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// Write each cell's nearest source here: its id, or its number from 0; -1 where unreached. A .gpkg or a
    /// .geojson gets polygons
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Give the polygons of the cells within each of these costs, or count the people within each
    #[arg(long, value_name = "COST,…", value_delimiter = ',')]
    isochrones: Vec<f64>,
    /// Split the isochrones by nearest source
    #[arg(long, requires = "isochrones")]
    by_source: bool,
    /// Count the people of this raster, on any grid, by nearest source and within each of --isochrones
    #[arg(long, value_name = "RASTER")]
    population: Option<PathBuf>,
    /// The band of the raster of people, from 1
    #[arg(long, value_name = "N", requires = "population")]
    population_band: Option<usize>,
    /// Write the rows id,cost,population here [default: print them]
    #[arg(long, value_name = "FILE.csv", requires = "population")]
    table: Option<PathBuf>,
    /// Write each cell's next step toward its nearest source here, as ROW × COLUMNS + COL; -1 where there is none
    #[arg(long, value_name = "FILE")]
    flow: Option<PathBuf>,
    /// Give the field of fleeing from the sources instead; FEAR is above 1, and 1.2 is usual
    #[arg(long, value_name = "FEAR", conflicts_with_all = ["labels", "by_source", "population"])]
    flee: Option<f64>,
    #[command(flatten)]
    encoding: Encoding,
}

impl FieldCommand {
    pub fn run(self, flags: &Flags) -> Result<Outcome> {
        let inputs = Vec::from_iter([&self.map].into_iter().chain(&self.population));
        flags.check_outputs(&inputs, self.flow.iter().chain(&self.labels).chain(&self.out).chain(&self.table))?;
        let (vectors, rasters): (Vec<&Path>, Vec<&Path>) =
            self.out.iter().map(PathBuf::as_path).partition(|path| Features::suit(path));
        let (catchments, labels): (Vec<&Path>, Vec<&Path>) =
            self.labels.as_deref().into_iter().partition(|path| Features::suit(path));
        let prints_field = self.out.is_empty() && self.population.is_none();
        let wants_isochrones = !vectors.is_empty() || (prints_field && !self.isochrones.is_empty());
        self.check(wants_isochrones)?;
        let integers = Vec::from_iter(labels.iter().copied().chain(self.flow.as_deref()));
        let [of_distances, of_integers] = self.encoding.files(&rasters, &integers, flags.threads)?;

        let scene = flags.open(&self.map)?;
        let mut field = Bar::of_cells(&scene).ask(&scene, |search| search.needing_ends().field(Place::Unlisted))?;
        if let Some(fear) = self.flee {
            field = field.flee(fear).map_err(|error| error.in_file(scene.info().name()))?;
        }
        let report = &mut show_notice;
        let mut writer = scene.writer().reporting(report);
        // What may still be refused comes before any file is written.
        let count = |people| writer.population(&field, Source::File(people), self.population_band, &self.isochrones);
        let population = self.population.clone().map(count).transpose()?;
        if population.is_none() && (self.by_source || !catchments.is_empty()) {
            writer.tell_of_shared_cells(&field)?;
        }
        if wants_isochrones {
            let isochrones = match self.by_source {
                true => writer.isochrones_by_source(&field, &self.isochrones)?,
                false => writer.isochrones(&field, &self.isochrones)?,
            };
            vectors.iter().try_for_each(|file| writer.features(file, &isochrones))?;
            if prints_field {
                print_with(|out| isochrones.encode(out))?;
            }
        }
        let parts = labels.iter().map(|_| FieldPart::Labels).chain([FieldPart::Flow]);
        of_integers.into_iter().zip(parts).try_for_each(|(file, part)| writer.field(file, &field, part))?;
        of_distances.into_iter().try_for_each(|file| writer.field(file, &field, FieldPart::Distances))?;
        catchments.iter().try_for_each(|file| writer.features(file, &writer.catchments(&field)?))?;
        match (population, &self.table) {
            (Some(population), Some(file)) => write_whole(file, |out| population.write_csv(out))?,
            (Some(population), None) => print_with(|out| population.write_csv(out))?,
            (None, _) if prints_field && !wants_isochrones => {
                print_distances(scene.map().shape(), field.field.distances())?
            }
            (None, _) => {}
        }
        Ok(Outcome::Answered)
    }

    /// Refuses a flag that no output would use, and an output that would have nothing to hold.
    fn check(&self, wants_isochrones: bool) -> Result<()> {
        let is_used = wants_isochrones || (self.population.is_some() && !self.by_source);
        ensure!(
            if self.isochrones.is_empty() { !wants_isochrones } else { is_used },
            "--isochrones go to a .geojson or a .gpkg, and distances to any other format; give --out for each"
        );
        let is_csv = |file: &PathBuf| file.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("csv"));
        ensure!(self.table.iter().all(is_csv), "--table is written as .csv");
        Ok(())
    }
}
