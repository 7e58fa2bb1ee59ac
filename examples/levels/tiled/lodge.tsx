<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="lodge" tilewidth="128" tileheight="128" tilecount="8" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0">
  <image source="../../../assets/art/wood.png" width="128" height="128"/>
 </tile>
 <tile id="1">
  <image source="../../../assets/art/brick.png" width="128" height="128"/>
 </tile>
 <tile id="2">
  <image source="../../../assets/art/planks.png" width="128" height="128"/>
 </tile>
 <tile id="3">
  <image source="../../../assets/art/carpet.png" width="128" height="128"/>
 </tile>
 <tile id="4">
  <image source="../../../assets/art/beams.png" width="128" height="128"/>
 </tile>
 <tile id="5">
  <image source="../../../assets/art/door.png" width="128" height="128"/>
 </tile>
 <tile id="6">
  <image source="../../../assets/art/barrel.png" width="48" height="56"/>
 </tile>
 <tile id="7">
  <image source="../../../assets/art/lantern.png" width="32" height="128"/>
 </tile>
</tileset>
