[playlist]
File1=songs/first.mp3
Title1=Ann - First
Length1=61
File2=http://radio.invalid/
NumberOfEntries=2
