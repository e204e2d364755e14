<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-gully">
    <comment>Gully project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="gully"/>
    <glob pattern="*.gully"/>
  </mime-type>
</mime-info>
