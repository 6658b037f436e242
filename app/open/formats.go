package open

// The formats that the workbench and the command line read.
import (
	_ "vitrine/loaders/connection" // registers itself
	_ "vitrine/loaders/dicom"      // registers itself
	_ "vitrine/loaders/events"     // registers itself
	_ "vitrine/loaders/gadget"     // registers itself
	_ "vitrine/loaders/metaimage"  // registers itself
	_ "vitrine/loaders/mgh"        // registers itself
	_ "vitrine/loaders/mrc"        // registers itself
	_ "vitrine/loaders/nifti"      // registers itself
	_ "vitrine/loaders/nrrd"       // registers itself
	_ "vitrine/loaders/numpy"      // registers itself
	_ "vitrine/loaders/raw"        // registers itself
	_ "vitrine/loaders/tables"     // registers itself
	_ "vitrine/loaders/tiff"       // registers itself
	_ "vitrine/loaders/tipsy"      // registers itself
	_ "vitrine/loaders/vtk"        // registers itself
	_ "vitrine/loaders/zarr"       // registers itself
)
