<!-- The tests' MAVEN_HOME. With it, none of them asks a repository on the network. -->
<settings><offline>true</offline></settings>
