//! Bad input is refused by name, and long work can be cancelled.

use std::sync::Mutex;

use mazesmith::{Error, ErrorCode, Layout, Look, MazeRecipe, Progress, parameter::Parameters};
use serde_json::{Value, json};

use crate::recipes::{combinations, generate};

fn read<P: Parameters>(values: Value) -> mazesmith::Result<P> {
    P::from_values(values.as_object().unwrap().clone())
}

#[test]
fn bad_values_give_a_code_and_name_their_parameter() {
    use ErrorCode::{InvalidParameter, Limit, ParameterConflict, Unsatisfiable};
    for (recipe, look, code, parameter) in [
        (json!({"width": 0}), json!({}), InvalidParameter, Some("width")),
        (json!({"height": -3}), json!({}), InvalidParameter, Some("height")),
        (json!({"width": 20_000, "height": 20_000}), json!({}), Limit, Some("width")),
        (json!({"shape": "circle", "rings": 9001}), json!({}), InvalidParameter, Some("rings")),
        (json!({"bias": 1.5}), json!({}), InvalidParameter, Some("bias")),
        (json!({"algorithm": "best"}), json!({}), InvalidParameter, Some("algorithm")),
        (json!({"algorithm": "dube", "shape": "circle"}), json!({}), ParameterConflict, Some("algorithm")),
        (json!({"algorithm": "wilson", "width": 1_000_000}), json!({}), Limit, Some("width")),
        (json!({"algorithm": "eller", "shape": "voronoi"}), json!({}), ParameterConflict, Some("algorithm")),
        (json!({"shape": "mesh"}), json!({}), ParameterConflict, Some("shape")),
        (json!({"levels": 2, "weave": 1}), json!({}), ParameterConflict, Some("weave")),
        (json!({"levels": 2}), json!({"floor": false}), ParameterConflict, Some("floor")),
        (json!({"levels": 2, "width": 1}), json!({}), Unsatisfiable, Some("levels")),
        (json!({"loops": 400}), json!({}), Unsatisfiable, Some("loops")),
        (json!({"rooms": 400}), json!({}), Unsatisfiable, Some("rooms")),
        (json!({"wrap": "x", "tunnels": 21}), json!({}), Unsatisfiable, Some("tunnels")),
        (json!({"wrap": "y", "shape": "hex", "height": 5}), json!({}), ParameterConflict, Some("height")),
        (json!({"symmetry": "quarter_turn", "width": 5}), json!({}), ParameterConflict, Some("symmetry")),
        (json!({"outline": "circle", "start": [0, 0]}), json!({}), InvalidParameter, Some("start")),
        (json!({"levels": 1000, "width": 1000, "height": 1000}), json!({}), Limit, Some("levels")),
        (json!({"widht": 3}), json!({}), InvalidParameter, None),
        (json!({"start": 400}), json!({}), InvalidParameter, Some("start")),
        (json!({"goal": [20, 0]}), json!({}), InvalidParameter, Some("goal")),
        (json!({}), json!({"wall_thickness": 2.5}), ParameterConflict, Some("wall_thickness")),
        (json!({}), json!({"cell_size": 0}), InvalidParameter, Some("cell_size")),
        (json!({"width": 9000, "height": 9000}), json!({}), Limit, None),
        (json!({"width": 1, "height": 5_000_000}), json!({}), Limit, None),
    ] {
        let attempt = || {
            let (recipe, look) = (read::<MazeRecipe>(recipe)?, read::<Look>(look)?);
            recipe.check_with(&look)?;
            recipe.generate(Progress::IGNORED)
        };
        let error = attempt().unwrap_err();
        let message = error.message();
        assert_eq!(
            (error.code(), message.segments().get(1).map(String::as_str)),
            (code, parameter),
            "{error}"
        );
    }
    let not_a_number = MazeRecipe { bias: f64::NAN, ..MazeRecipe::default() };
    assert_eq!(not_a_number.grid().unwrap_err().message().segments()[1], "bias");
}

#[test]
fn damaged_bytes_are_refused() {
    let bytes = generate(&MazeRecipe { width: 3, height: 3, ..MazeRecipe::default() }).to_bytes().unwrap();
    assert!((0..bytes.len()).all(|len| Layout::from_bytes(&bytes[..len]).is_err()));
    let mut one_sided = bytes.clone();
    one_sided[bytes.len() - 5] ^= 1;
    assert_eq!(Layout::from_bytes(&one_sided).unwrap_err().code(), ErrorCode::Parse);
    let newer = Layout::from_bytes(b"{\"mazesmith_layout\":99}\n").unwrap_err();
    assert_eq!(newer.code(), ErrorCode::Parse);
}

#[test]
fn every_algorithm_reports_progress_and_stops_when_told() {
    for base in combinations() {
        let recipe = MazeRecipe { width: 500, height: 500, rings: 280, ..base };
        let shares = Mutex::new(Vec::new());
        let stop = |share| {
            shares.lock().unwrap().push(share);
            false
        };
        assert_eq!(recipe.generate(Progress::new(&stop)), Err(Error::Cancelled), "{recipe:?}");
        assert!(matches!(shares.into_inner().unwrap()[..], [0.0..1.0]));
    }
    let layout = generate(&MazeRecipe::default());
    assert_eq!(layout.mesh(&Look::default(), Progress::new(&|_| false)), Err(Error::Cancelled));
}
