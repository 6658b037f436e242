<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-vitrine-workspace">
    <comment>Vitrine workspace</comment>
    <sub-class-of type="application/json"/>
    <icon name="vitrine"/>
    <glob pattern="*.vitrine"/>
  </mime-type>
  <mime-type type="application/x-nifti">
    <comment>NIfTI volume</comment>
    <glob pattern="*.nii"/>
    <glob pattern="*.nii.gz"/>
  </mime-type>
  <mime-type type="application/x-nrrd">
    <comment>NRRD volume</comment>
    <glob pattern="*.nrrd"/>
    <glob pattern="*.nhdr"/>
  </mime-type>
  <mime-type type="application/x-metaimage">
    <comment>MetaImage volume</comment>
    <glob pattern="*.mha"/>
    <glob pattern="*.mhd"/>
  </mime-type>
  <mime-type type="application/x-numpy">
    <comment>NumPy array</comment>
    <glob pattern="*.npy"/>
    <glob pattern="*.npz"/>
  </mime-type>
  <mime-type type="application/x-mrc">
    <comment>MRC map</comment>
    <glob pattern="*.mrc"/>
    <glob pattern="*.ccp4"/>
  </mime-type>
  <mime-type type="application/vnd.apache.parquet">
    <comment>Parquet table</comment>
    <glob pattern="*.parquet"/>
  </mime-type>
</mime-info>
