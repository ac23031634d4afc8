//! The abilities of whoever asks for a permission.

#[derive(Clone, Copy)]
pub struct Caller {
    /// It runs as the user and beside the files, so a preview may read them. The host opens no path that it is sent.
    pub reads_files: bool,
    /// Its agent honours a changed input.
    pub takes_edits: bool,
    /// Its agent passes the person's feedback on to the model, with an allow too.
    pub takes_note: bool,
    /// Its agent applies its own mode, as with a hook. The mode then neither allows nor denies here.
    pub enforces_mode: bool,
}
