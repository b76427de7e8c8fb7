//! Keywords in, arrays and exceptions out.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use bytemuck::Pod;
use mazesmith::{
    MazeRecipe, Progress,
    parameter::{Kind, Parameters, convert_whole_floats},
};
use numpy::{Element, IntoPyArray, PyArrayMethods};
use pyo3::{
    prelude::*,
    types::{IntoPyDict, PyDict, PyList, PyString},
};
use serde_json::Value;

use crate::{
    arrays::load_numpy,
    errors::{Raise, create_argument_error},
};

pub fn read<P: Parameters>(keywords: Option<&Bound<PyDict>>) -> PyResult<P> {
    P::from_values(values(keywords)).raise()
}

pub fn values(keywords: Option<&Bound<PyDict>>) -> serde_json::Map<String, Value> {
    let read = |name: String, given: Bound<PyAny>| {
        let is_nested = MazeRecipe::parameters()
            .iter()
            .any(|own| matches!(own.kind, Kind::List { .. } | Kind::Mask) && own.name == name);
        (name, if is_nested { nested(&given) } else { value(&given) })
    };
    keywords.into_iter().flatten().map(|(name, given)| read(name.to_string(), given)).collect()
}

/// Lists and dicts to any depth, with numpy's numbers and arrays among them.
pub fn nested(given: &Bound<PyAny>) -> Value {
    let py = given.py();
    let through_json = || {
        let listed = py.import("operator").ok()?.call_method1("methodcaller", ("tolist",)).ok()?;
        let keywords = [("default", listed)].into_py_dict(py).ok()?;
        let text = py.import("json").ok()?.call_method("dumps", (given,), Some(&keywords)).ok()?;
        serde_json::from_str(&text.to_string()).ok()
    };
    if given.cast::<PyList>().is_ok_and(|list| list.is_empty()) {
        return Value::Array(Vec::new());
    }
    let mut converted = through_json().unwrap_or_else(|| value(given));
    convert_whole_floats(&mut converted);
    converted
}

/// What JSON cannot hold becomes its text, which the core then refuses by name.
pub fn value(given: &Bound<PyAny>) -> Value {
    match given.extract::<[Bound<PyAny>; 2]>() {
        Ok(pair) if !given.is_instance_of::<PyString>() => pair.iter().map(scalar).collect(),
        _ => scalar(given),
    }
}

fn scalar(given: &Bound<PyAny>) -> Value {
    if given.is_none() {
        Value::Null
    } else if given.is_instance_of::<PyString>() {
        given.to_string().into()
    } else if let Ok(flag) = given.extract::<bool>() {
        flag.into()
    } else if let Ok(whole) = given.extract::<u64>() {
        whole.into()
    } else if let Ok(whole) = given.extract::<i64>() {
        whole.into()
    } else {
        let number = given.extract::<f64>().ok().filter(|number| number.is_finite());
        let mut converted = number.map_or_else(|| given.to_string().into(), Value::from);
        convert_whole_floats(&mut converted);
        converted
    }
}

/// An argument that must be an integer from `min` to `u32::MAX`, under the rules of a recipe's integers.
pub fn read_integer(name: &str, argument: &Bound<PyAny>, min: u32) -> PyResult<u32> {
    let integer = scalar(argument).as_u64().and_then(|integer| u32::try_from(integer).ok());
    integer.filter(|&integer| integer >= min).ok_or_else(|| {
        create_argument_error(format!("`{name}` must be from {min} up, as a 32-bit integer, not {argument}"))
    })
}

/// Data as Python's own dicts, lists and numbers.
pub fn plain(py: Python, data: &impl serde::Serialize) -> PyResult<Py<PyAny>> {
    let text = serde_json::to_string(data).expect("it is plain data");
    Ok(py.import("json")?.call_method1("loads", (text,))?.unbind())
}

/// Hands a vector to numpy without a copy, as numbers of type `E` with `inner` as the trailing axes.
pub fn array<E: Element + Pod, T: Pod>(py: Python, items: Vec<T>, inner: &[usize]) -> PyResult<Py<PyAny>> {
    load_numpy(py)?;
    let shape = [&[items.len()], inner].concat();
    Ok(bytemuck::cast_vec::<T, E>(items).into_pyarray(py).reshape(shape)?.into_any().unbind())
}

/// Runs long work without the GIL, and lets Ctrl-C stop it.
pub fn interruptible<T: Send>(
    py: Python,
    work: impl FnOnce(Progress) -> mazesmith::Result<T> + Send,
) -> PyResult<T> {
    let state = Mutex::new((Instant::now(), Ok(())));
    let watcher = |_| {
        let (checked, signals) = &mut *state.lock().expect("the watcher does not panic");
        if checked.elapsed() > Duration::from_millis(100) && signals.is_ok() {
            (*checked, *signals) = (Instant::now(), Python::attach(|py| py.check_signals()));
        }
        signals.is_ok()
    };
    let result = py.detach(|| work(Progress::new(&watcher)));
    state.into_inner().expect("the watcher does not panic").1?;
    result.raise()
}
