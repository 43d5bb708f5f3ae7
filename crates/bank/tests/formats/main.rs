mod files;
mod made;
mod native;
mod samples;
mod vag;
