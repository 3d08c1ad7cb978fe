<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.karve</groupId>
    <artifactId>karve</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>karve-core</artifactId>
  <description>Every decision, as functions of state, event and time</description>

  <properties>
    <!-- The simulations run long enough for the optimising compiler. -->
    <argLine/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.karve</groupId>
      <artifactId>karve-jobspec</artifactId>
    </dependency>
    <!-- With JMH itself. Only e2e/scripts/bench-scheduler runs it as a processor. -->
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-generator-annprocess</artifactId>
      <version>1.37</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
