#![no_main]
spume_fuzz::target!(registers);
