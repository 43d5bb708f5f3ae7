#![no_main]
spume_fuzz::target!(sf2);
