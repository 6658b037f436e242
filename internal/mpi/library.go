// Package mpi binds the few MPI calls that Vitrine needs. It opens Open MPI or MPICH at run time,
// so programs build and run without either. An error of MPI's ends the process.
package mpi

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"
)

// handle is a pointer in Open MPI and a 32-bit integer in MPICH. Both travel in one register.
type handle = uintptr

// constants are what the two binary interfaces disagree on.
type constants struct {
	world, byteType, uint32Type, sum, noInfo, errorsReturn handle
	inPlace, anySource, noStatus, shared                   uintptr
}

var mpich = constants{
	world: 0x44000000, byteType: 0x4c00010d, uint32Type: 0x4c00043d, sum: 0x58000003, noInfo: 0x1c000000, errorsReturn: 0x54000001,
	inPlace: ^uintptr(0), anySource: ^uintptr(1), noStatus: 1, shared: 1,
}

type library struct {
	constants
	file    uintptr
	symbols sync.Map // by name
	types   sync.Map // by size in bytes
}

// LibraryVariable names the environment variable that picks the MPI library.
const LibraryVariable = "VITRINE_MPI_LIBRARY"

// launchers lists the variable in which each launcher gives the number of ranks, and the libraries that suit it.
var launchers = []struct {
	variable  string
	libraries []string
}{
	{"OMPI_COMM_WORLD_SIZE", []string{"libmpi.so.40", "libmpi.so"}},
	{"PMI_SIZE", []string{"libmpich.so.12", "libmpi.so.12", "libmpi.so"}},
	{"SLURM_STEP_NUM_TASKS", []string{"libmpi.so.40", "libmpich.so.12", "libmpi.so.12", "libmpi.so"}},
}

// Init joins the job that this process was launched in, or else returns a world of one.
// It ties the calling goroutine to its thread, as Finalize must come from the same.
func Init() (*Comm, error) {
	for _, launcher := range launchers {
		if size, err := strconv.Atoi(os.Getenv(launcher.variable)); err == nil {
			return join(size, launcher.libraries)
		}
	}
	return Alone(), nil
}

func join(size int, names []string) (*Comm, error) {
	if chosen := os.Getenv(LibraryVariable); chosen != "" {
		names = []string{chosen}
	}
	// Go's runtime needs the signals that these would take over.
	if err := errors.Join(os.Setenv("UCX_ERROR_SIGNALS", ""), os.Setenv("OMPI_MCA_opal_signal", "")); err != nil {
		return nil, err
	}
	lib, err := open(names)
	if err != nil {
		return nil, err
	}
	runtime.LockOSThread()
	const threadMultiple = 3
	var provided int32
	lib.call("MPI_Init_thread", 0, 0, threadMultiple, uintptr(unsafe.Pointer(&provided)))
	if provided < threadMultiple {
		return nil, errors.New("this MPI was built without MPI_THREAD_MULTIPLE, which the overlapping stages need")
	}
	lib.call("MPI_Comm_set_errhandler", lib.world, lib.errorsReturn)
	world := lib.comm(lib.world)
	if world.size != size {
		return nil, fmt.Errorf("the launcher started %d ranks but MPI sees %d, so the library is not the launcher's; name the right one in %s",
			size, world.size, LibraryVariable)
	}
	return place(world)
}

func open(names []string) (lib *library, err error) {
	lib = &library{constants: mpich}
	for _, name := range names {
		// Open MPI's plug-ins look for its symbols globally.
		if lib.file, err = purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_GLOBAL); err == nil {
			break
		}
	}
	if err == nil {
		_, err = purego.Dlsym(lib.file, "MPI_Ibarrier")
	}
	if err != nil {
		return nil, fmt.Errorf("no MPI 3 library could be opened (%w); name one in %s", err, LibraryVariable)
	}
	if world, err := purego.Dlsym(lib.file, "ompi_mpi_comm_world"); err == nil {
		lib.constants = constants{
			world: world, byteType: lib.symbol("ompi_mpi_byte"), uint32Type: lib.symbol("ompi_mpi_uint32_t"),
			sum: lib.symbol("ompi_mpi_op_sum"), noInfo: lib.symbol("ompi_mpi_info_null"), errorsReturn: lib.symbol("ompi_mpi_errors_return"),
			inPlace: 1, anySource: ^uintptr(0),
		}
	}
	return lib, nil
}

func (l *library) symbol(name string) uintptr {
	if known, ok := l.symbols.Load(name); ok {
		return known.(uintptr)
	}
	address, err := purego.Dlsym(l.file, name)
	if err != nil {
		panic(err) // every MPI 3 library has what is asked for here
	}
	l.symbols.Store(name, address)
	return address
}

// inquest is how long a job is kept going after a rank has died, so that the others can say which.
const inquest = 10 * time.Second

// call does not return from an error. That mostly comes of another rank's death, so it is in no hurry to report its own.
//
//go:uintptrescapes
func (l *library) call(name string, args ...uintptr) {
	if code := l.try(name, args...); code != 0 {
		time.Sleep(inquest)
		text, length := make([]byte, 4096), int32(0)
		l.try("MPI_Error_string", uintptr(code), uintptr(start(text)), uintptr(unsafe.Pointer(&length)))
		fmt.Fprintf(os.Stderr, "%s: %s failed: %s\n", filepath.Base(os.Args[0]), name, bytes.Join(bytes.Fields(text[:length]), []byte(" ")))
		os.Exit(1)
	}
}

//go:uintptrescapes
func (l *library) try(name string, args ...uintptr) int32 {
	code, _, _ := purego.SyscallN(l.symbol(name), args...)
	return int32(code)
}

func (l *library) comm(h handle) *Comm {
	var rank, size int32
	l.call("MPI_Comm_rank", h, uintptr(unsafe.Pointer(&rank)))
	l.call("MPI_Comm_size", h, uintptr(unsafe.Pointer(&size)))
	return &Comm{lib: l, handle: h, rank: int(rank), size: int(size), cost: &Cost{}}
}

// typeOf returns a datatype of T's size, so that MPI's 32-bit counts count values and not bytes.
func typeOf[T any](l *library) handle {
	var one T
	size := unsafe.Sizeof(one)
	if known, ok := l.types.Load(size); ok {
		return known.(handle)
	}
	var made handle
	l.call("MPI_Type_contiguous", size, l.byteType, uintptr(unsafe.Pointer(&made)))
	l.call("MPI_Type_commit", uintptr(unsafe.Pointer(&made)))
	l.types.Store(size, made)
	return made
}
