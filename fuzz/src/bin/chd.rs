#![no_main]
spume_fuzz::target!(chd);
