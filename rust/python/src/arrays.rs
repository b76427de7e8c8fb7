//! Loads numpy, and converts input arrays of any dtype and memory layout without changing their values.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use numpy::{
    Element, PyArray1, PyArrayDescrMethods, PyReadonlyArrayDyn, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::{
    exceptions::{PyException, PyMemoryError},
    prelude::*,
    types::IntoPyDict,
};

use crate::Error;

/// Imports numpy on first use. Call it before any function of the `numpy` crate, which panics if its own import fails.
pub fn load_numpy(py: Python) -> PyResult<()> {
    static IS_LOADED: AtomicBool = AtomicBool::new(false);
    if IS_LOADED.load(Relaxed) {
        return Ok(());
    }
    if !py.import("sys")?.getattr("modules")?.contains("numpy")? {
        // numpy cannot be imported again after an interrupted import, and Python interrupts only its main thread.
        let importer = std::thread::Builder::new()
            .stack_size(8 << 20)
            .spawn(|| Python::attach(|py| py.import("numpy").map(drop)))?;
        py.detach(|| importer.join()).expect("an import does not panic")?;
        py.check_signals()?;
    }
    numpy::get_array_module(py)?;
    IS_LOADED.store(true, Relaxed);
    Ok(())
}

/// `numpy.asarray(value)`, or `None` if `value` cannot be an array, such as a ragged list.
pub fn to_untyped_array<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyUntypedArray>>> {
    let py = value.py();
    load_numpy(py)?;
    match py.import("numpy")?.call_method1("asarray", (value,)) {
        Ok(array) => Ok(Some(array.cast_into()?)),
        Err(error)
            if error.is_instance_of::<PyException>(py) && !error.is_instance_of::<PyMemoryError>(py) =>
        {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

/// Converts a non-empty numeric array to aligned, C-contiguous `T` in native byte order. Raises `Error` for a value
/// that `T` cannot represent. A float target may round, and keeps NaN for the core to reject by name.
pub fn convert_array<'py, T: Element>(
    array: &Bound<'py, PyUntypedArray>,
) -> PyResult<PyReadonlyArrayDyn<'py, T>> {
    let py = array.py();
    let numpy = py.import("numpy")?;
    let source_dtype = array.dtype();
    let target_dtype = numpy::dtype::<T>(py);
    // numpy treats any nonzero byte as true, and Pillow stores 255, but a Rust `bool` must be 0 or 1.
    let values = match source_dtype.kind() {
        b'b' => numpy.call_method1("not_equal", (array.call_method1("view", ("uint8",))?, 0))?,
        _ => array.clone().into_any(),
    };
    if source_dtype.kind() == b'f' && target_dtype.kind() != b'f' {
        if numpy.call_method1("isnan", (&values,))?.call_method0("any")?.is_truthy()? {
            return Err(Error::new_err("array values must not be NaN"));
        }
        let has_fraction = || {
            let truncated = numpy.call_method1("trunc", (&values,))?;
            numpy.call_method1("array_equal", (truncated, &values))?.is_truthy().map(|is_equal| !is_equal)
        };
        if target_dtype.kind() != b'b' && has_fraction()? {
            return Err(Error::new_err("array values must be whole numbers"));
        }
    }
    if target_dtype.kind() != b'b'
        && !numpy.call_method1("can_cast", (&source_dtype, &target_dtype))?.is_truthy()?
    {
        let limits_function = if target_dtype.kind() == b'f' { "finfo" } else { "iinfo" };
        check_range(&values, &numpy.call_method1(limits_function, (&target_dtype,))?)?;
    }
    numpy.call_method1("require", (values, target_dtype, ["C", "A", "E"]))?.extract()
}

/// Raises `Error` for a value outside `limits`, a `numpy.iinfo` or `numpy.finfo`. NaN is ignored.
fn check_range(values: &Bound<PyAny>, limits: &Bound<PyAny>) -> PyResult<()> {
    let py = values.py();
    let numpy = py.import("numpy")?;
    // Python's own numbers compare exactly, whereas numpy would first cast them to a common dtype.
    let to_python_number = |number| numpy.call_method1("asarray", (number,))?.call_method0("item");
    let min = to_python_number(limits.getattr("min")?)?;
    let max = to_python_number(limits.getattr("max")?)?;
    let all_axes = [("axis", py.None())].into_py_dict(py)?;
    for reduction in ["fmin", "fmax"] {
        let extreme =
            to_python_number(numpy.getattr(reduction)?.call_method("reduce", (values,), Some(&all_axes))?)?;
        if extreme.lt(&min)? || extreme.gt(&max)? {
            return Err(Error::new_err(format!(
                "array values must be finite and from {min} to {max}, not {extreme}"
            )));
        }
    }
    Ok(())
}

/// Borrows a one-dimensional `uint8` array, and copies it only if it is not contiguous.
pub fn borrow_bytes<'py>(value: &Bound<'py, PyAny>) -> PyResult<PyReadonlyArrayDyn<'py, u8>> {
    load_numpy(value.py())?;
    if !value.is_instance_of::<PyArray1<u8>>() {
        return Err(Error::new_err("each array must be a one-dimensional numpy array of uint8"));
    }
    value.py().import("numpy")?.call_method1("ascontiguousarray", (value,))?.extract()
}
