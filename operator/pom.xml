<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.karve</groupId>
    <artifactId>karve</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>karve-operator</artifactId>
  <description>Feeds the core and carries out its effects</description>

  <dependencies>
    <dependency>
      <groupId>io.karve</groupId>
      <artifactId>karve-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>io.karve</groupId>
      <artifactId>karve-crds</artifactId>
    </dependency>
  </dependencies>
</project>
