package lex

import "strings"

// processors gives the bit of each processor in ir.Header.Excluded, by the names of its folders.
// The commonest come first.
var processors = func() map[string]int {
	bits := map[string]int{}
	for bit, names := range strings.Fields(`x86 x86_64,amd64 arm64,aarch64 arm i386,ia32 riscv riscv64 riscv32 powerpc,ppc powerpc64,ppc64
 s390,s390x mips mips64 loongarch,loongarch64 sparc sparc64 alpha arc avr csky hexagon ia64 m68k microblaze nios2
 openrisc,or1k parisc,hppa sh um xtensa`) {
		for name := range strings.SplitSeq(names, ",") {
			bits[name] = bit
		}
	}
	return bits
}()

// Processor returns the bit of the processor that a path is for, if it lies in a folder such as
// arch/arm. Of several in a row, as in arch/x86/um, the last counts.
func Processor(path string) (bit int, ok bool) {
	inArch := false
	for folder := range strings.SplitSeq(path, "/") {
		if named, known := processors[folder]; inArch && known {
			bit, ok = named, true
		} else {
			inArch = folder == "arch"
		}
	}
	return bit, ok
}
