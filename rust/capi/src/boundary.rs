//! Pointers in, arrays and status codes out.

use std::{
    cell::{Cell, RefCell},
    ffi::{CStr, CString, c_char},
    panic::{AssertUnwindSafe, catch_unwind},
};

use maze::{Error, Result};
use serde_json::{Map, Value};

use crate::{MsErrorCode, MsStatus};

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
    static LAST_ERROR_CODE: Cell<MsErrorCode> = const { Cell::new(MsErrorCode::MsErrorNone) };
}

pub fn get_last_error_code() -> MsErrorCode {
    LAST_ERROR_CODE.get()
}

pub fn last_error() -> *const c_char {
    LAST_ERROR.try_with(|text| text.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Where a call puts its result.
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    /// Zeroes it, so that freeing it after a failure does nothing. The pointer must be null or writable.
    pub unsafe fn new(place: *mut T) -> Self {
        if !place.is_null() {
            unsafe { place.write_bytes(0, 1) };
        }
        Self(place)
    }
}

/// Runs a call so that no panic leaves it.
pub fn guarded<T>(out: Out<T>, call: impl FnOnce() -> Result<T>) -> MsStatus {
    let call = || given((!out.0.is_null()).then_some(()), "the pointer for the result").and_then(|()| call());
    let (code, text) = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(value)) => {
            // SAFETY: it is not null, and so writable by the terms of `Out::new`.
            unsafe { out.0.write(value) };
            return MsStatus::MsOk;
        }
        Ok(Err(error)) => (error.code().into(), error.to_string()),
        Err(_) => (MsErrorCode::MsErrorInternal, "a fault in Mazesmith stopped the call".into()),
    };
    _ = LAST_ERROR.try_with(|last| last.replace(CString::new(text.replace('\0', "\\0")).unwrap_or_default()));
    LAST_ERROR_CODE.set(code);
    code.to_status()
}

pub fn given<T>(value: Option<T>, name: &str) -> Result<T> {
    value.ok_or_else(|| Error::InvalidParameter(format!("{name} must not be null").into()))
}

pub unsafe fn text<'a>(text: *const c_char) -> Result<Option<&'a str>> {
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_str()).transpose();
    text.map_err(|error| Error::InvalidParameter(format!("text must be UTF-8: {error}").into()))
}

pub unsafe fn options(json: *const c_char) -> Result<Map<String, Value>> {
    let json = unsafe { text(json) }?.filter(|json| !json.trim().is_empty()).unwrap_or("{}");
    serde_json::from_str(json)
        .map_err(|error| Error::InvalidParameter(format!("options must be a JSON object: {error}").into()))
}

pub unsafe fn borrowed<'a>(data: *const u8, size: usize) -> Result<&'a [u8]> {
    given(
        (!data.is_null() && isize::try_from(size).is_ok())
            .then(|| unsafe { std::slice::from_raw_parts(data, size) }),
        "data",
    )
}

/// An array that the caller now owns.
pub fn handed<T>(items: Vec<T>) -> *mut T {
    Box::into_raw(items.into_boxed_slice()).cast()
}

/// Frees what `handed` gave, or nothing for null.
pub unsafe fn taken_back<T>(items: *mut T, count: usize) {
    drop(
        (!items.is_null())
            .then(|| unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(items, count)) }),
    );
}

/// Frees the arrays of a struct and zeroes it, so that a second call does nothing.
pub unsafe fn emptied<T>(owner: *mut T, free: impl FnOnce(&T)) {
    if let Some(held) = unsafe { owner.as_ref() } {
        free(held);
        unsafe { owner.write_bytes(0, 1) };
    }
}
