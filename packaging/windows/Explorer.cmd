@echo off
rem Opens the endgame explorer in the browser. Closing this window stops it.
"%~dp0crownhead.exe" serve %*
if errorlevel 1 pause
