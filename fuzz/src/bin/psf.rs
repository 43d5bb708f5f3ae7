#![no_main]
spume_fuzz::target!(psf);
