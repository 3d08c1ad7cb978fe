<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.karve</groupId>
    <artifactId>karve</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>karve-crds</artifactId>
  <description>The custom resources</description>

  <dependencies>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-client-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>generator-annotations</artifactId>
      <version>${fabric8.version}</version>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>crd-generator-api-v2</artifactId>
      <version>${fabric8.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.karve</groupId>
      <artifactId>karve-jobspec</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
